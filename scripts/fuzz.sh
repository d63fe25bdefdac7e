#!/usr/bin/env bash
# usage: fuzz.sh [SECONDS [PARSER...]]
#
# Runs libFuzzer under ASan and UBSan on each parser of tests/fuzz/parsers.cc,
# for ten minutes of CPU each. FUZZ_JOBS run at once; the default is one a core.
# Corpora, logs and failing inputs stay in build-fuzz/work/PARSER.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly build=build-fuzz
readonly seconds=${1:-600}

# Prints one row of the table. libFuzzer's limit goes by the clock, so on a busy
# machine it is started again, from its corpus, for the CPU time still owed.
fuzz() {
  local work=$build/work/$1 verdict=ok TIMEFORMAT='%0U %0S' spent=0 user system
  mkdir -p "$work/corpus"
  : >"$work/log"
  while ((spent < seconds)) && [[ $verdict == ok ]]; do
    { time EYEBAKE_PARSER=$1 "$build/bin/fuzzer" \
      -max_total_time=$((seconds - spent)) -timeout=120 -malloc_limit_mb=256 \
      -print_final_stats=1 -artifact_prefix="$work/" \
      "$work/corpus" "$build/seeds/$1" &>>"$work/log"; } 2>"$work/time" ||
      verdict="FAILED: see $work/log"
    read -r user system < <(tail -n 1 "$work/time")
    spent=$((spent + (user + system > 0 ? user + system : 1)))
  done
  printf '%-16s %12s runs %6s CPU s  %s\n' "$1" \
    "$(awk '/number_of_executed_units/ { n += $2 } END { print n + 0 }' "$work/log")" \
    "$spent" "$verdict"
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
