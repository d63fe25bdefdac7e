#!/usr/bin/env bash
# usage: fuzz.sh [SECONDS [PARSER...]]
#
# Runs libFuzzer under ASan and UBSan on each parser of tests/fuzz/parsers.cc,
# for ten minutes each. FUZZ_JOBS of them run at once; the default is one a core.
# Corpora, logs and failing inputs stay in build-fuzz/work/PARSER.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly build=build-fuzz
readonly seconds=${1:-600}

# Prints one row of the table.
fuzz() {
  local work=$build/work/$1 verdict=ok TIMEFORMAT='%0U %0S' user system runs
  mkdir -p "$work/corpus"
  { time EYEBAKE_PARSER=$1 "$build/bin/fuzzer" -max_total_time="$seconds" \
    -timeout=120 -malloc_limit_mb=256 -print_final_stats=1 \
    -artifact_prefix="$work/" "$work/corpus" "$build/seeds/$1" \
    &>"$work/log"; } 2>"$work/time" || verdict="FAILED: see $work/log"
  read -r user system < <(tail -n 1 "$work/time")
  runs=$(awk '/number_of_executed_units/ { print $2 }' "$work/log")
  printf '%-16s %12s runs %6s CPU s  %s\n' "$1" "${runs:-0}" \
    $((user + system)) "$verdict"
}

if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: ./dev fuzz [SECONDS [PARSER...]]" >&2
  exit 2
fi

cmake -S . -B "$build" -G Ninja --log-level=ERROR -Wno-dev \
  -D CMAKE_C_COMPILER=clang-16 -D CMAKE_CXX_COMPILER=clang++-16 \
  -D EYEBAKE_TESTS=ON -D EYEBAKE_SANITIZE=ON -D EYEBAKE_FUZZ=ON \
  -D EYEBAKE_WERROR=OFF >/dev/null
ninja -C "$build" -j "$(nproc)" fuzzer
tests/fuzz/seeds.py "$build/seeds"

parsers=("${@:2}")
((${#parsers[@]} > 0)) || mapfile -t parsers < <(ls "$build/seeds")

# ASan's default would hold back 256 MB of freed memory in each.
export ASAN_OPTIONS=${ASAN_OPTIONS:-quarantine_size_mb=32}
{
  for parser in "${parsers[@]}"; do
    while (($(jobs -pr | wc -l) >= ${FUZZ_JOBS:-$(nproc)})); do wait -n; done
    fuzz "$parser" &
  done
  wait
} | tee "$build/results.txt"
! grep -q FAILED "$build/results.txt"
