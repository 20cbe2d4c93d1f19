# What the shell tests share. They run from the top folder; `scratch` is theirs until they exit.
# shellcheck shell=bash

BUILD=${BUILD:-build}
GCC=${GCC:-gcc}
PLUGIN=$(realpath -m "${PLUGIN:-$BUILD/trowel.so}")
# shellcheck disable=SC2034 # For the tests.
GXX=${GCC%gcc*}g++${GCC##*gcc}
export LC_ALL=C

scratch=$(mktemp -d)
failures=0
trap 'status=$?; rm -rf "$scratch"; exit $((status || failures))' EXIT

# check NAME COMMAND...: one test. It fails at the first command that does, and then shows what was printed.
check() {
  local name=$1
  shift
  (set -eo pipefail; "$@") >"$scratch/check.log" 2>&1
  # shellcheck disable=SC2181 # As a condition, the subshell would ignore set -e.
  if [ $? -eq 0 ]; then
    echo "ok $name"
  else
    echo "not ok $name"
    tail -n 40 "$scratch/check.log" | sed 's/^/# /'
    failures=1
  fi
}

# prints PATTERN COMMAND...: the command succeeds, and a line of its output matches the extended regular expression.
prints() {
  local pattern=$1 output
  shift
  output=$("$@" 2>&1) || { printf '%s\nfailed: %s\n' "$output" "$*"; return 1; }
  grep -Eq -e "$pattern" <<<"$output" || { printf '%s\nexpected: %s\n' "$output" "$pattern"; return 1; }
}

# refuses PATTERN COMMAND...: the same for a command that must fail, but not by a crash of the compiler.
refuses() {
  local pattern=$1 output
  shift
  if output=$("$@" 2>&1) || ! grep -Eq -e "$pattern" <<<"$output" || grep -q 'internal compiler error' <<<"$output"; then
    printf '%s\nexpected a failure with: %s\n' "$output" "$pattern"
    return 1
  fi
}

# lacks PATTERN FILE: no line of the file matches.
lacks() {
  [ -f "$2" ] && ! grep -E -e "$1" "$2"
}

# can_run NAME NEED...: this machine has each program or CPU flag. If not, the test NAME is reported as skipped.
can_run() {
  local need
  for need in "${@:2}"; do
    command -v "$need" >/dev/null || grep -qw -- "$need" /proc/cpuinfo || { echo "ok $1 # SKIP no $need" && return 1; }
  done
}
