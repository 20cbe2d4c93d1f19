# Sourced by the tests of maths and dots, whose headers take a different path on each compiler and instruction set.
. tests/check.sh

status=0
gcc=$GCC
clang=$(command -v clang-19 || echo clang)
warnings='-Wall -Wextra -Werror -DTROWEL_HEADER_WARNINGS'

fail() {
  echo "not ok $1"
  status=1
}

# expect NAME COMMAND...
expect() { if "${@:2}"; then echo "ok $1"; else fail "$1"; fi; }

# in_build NAME 'NEEDS...' COMPILER FLAGS... builds $source and runs it, with NAME before the name of each test.
in_build() {
  local name=$1 needs=$2 runner=''
  shift 2
  can_run "$name" "$1" $needs || return 0
  [[ $needs != qemu-* ]] || runner=$needs
  "$@" $warnings -Iinclude "$source" -o "$scratch/$name" -lm || { fail "$name compiles" && return; }
  $runner "$scratch/$name" >"$scratch/$name.log" || fail "$name runs"
  sed -E "s/^(not )?ok /&$name: /" "$scratch/$name.log"
}
