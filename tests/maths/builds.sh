# Sourced by the tests of maths and dots, whose headers take a different path on each compiler and instruction set.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
status=0
gcc=${GCC:-gcc}
cxx=${CXX:-g++}
clang=$(command -v clang-19 || echo clang)
warnings='-Wall -Wextra -Werror -DTROWEL_HEADER_WARNINGS'

fail() {
  echo "not ok $1"
  status=1
}

# expect NAME COMMAND...
expect() { if "${@:2}"; then echo "ok $1"; else fail "$1"; fi; }

# Does this machine have the program or the CPU flag?
has() { command -v "$1" >/dev/null || grep -qw -- "$1" /proc/cpuinfo; }

# in_build NAME 'NEEDS...' COMPILER FLAGS... builds $source and runs it, with NAME before the name of each test.
in_build() {
  local name=$1 needs=$2 runner='' need
  shift 2
  for need in $1 $needs; do
    has "$need" || { echo "ok $name # SKIP no $need" && return; }
    [[ $need == qemu-* ]] && runner=$need
  done
  "$@" $warnings -Iinclude "$source" -o "$scratch/$name" -lm || { fail "$name compiles" && return; }
  $runner "$scratch/$name" >"$scratch/$name.log" || fail "$name runs"
  sed -E "s/^(not )?ok /&$name: /" "$scratch/$name.log"
}

# refuses NAME MESSAGE STATEMENTS: neither C nor C++ may compile the statements, and C must say MESSAGE.
refuses() {
  printf '#include <trowel.h>\nvoid test(void) { %s; }\n' "$3" >"$scratch/refused.c"
  if ! "$gcc" -Iinclude -fsyntax-only "$scratch/refused.c" 2>"$scratch/errors" &&
    grep -q "error.*$2" "$scratch/errors" &&
    ! "$cxx" -xc++ -std=c++17 -Iinclude -fsyntax-only "$scratch/refused.c" 2>/dev/null; then
    echo "ok refuses $1"
  else
    fail "refuses $1"
  fi
}
