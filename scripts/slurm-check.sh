#!/usr/bin/env bash
# Bakes a roster twice, embedded and on workers that a real one-node Slurm starts
# from deploy/slurm/workers.sbatch, and compares the bytes. Everything listens on
# loopback, and lives in a scratch folder.
#
#   scripts/slurm-check.sh ROSTER [OUTPUTS]
#
# Run it as root, with slurmctld, slurmd, slurm-client and munge installed.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
roster=$(realpath "$1")
outputs=${2:-eye}
PATH=${EYEBAKE_BIN:-$root/build/bin}:$PATH
unset EYEBAKE_SERVER EYEBAKE_CA EYEBAKE_TOKEN EYEBAKE_TOKEN_FILE

host=$(hostname -s)
if [[ $(getent ahostsv4 "$host") != 127.* ]]; then
  echo "$host must resolve to loopback, or Slurm would listen on the network." >&2
  exit 2
fi

scratch=$(mktemp -d)
started=()
finish() {
  kill "${started[@]}" 2>/dev/null || true
  wait
  rm -rf "$scratch"
}
trap finish EXIT
cd "$scratch"
# munged refuses a socket that others cannot reach.
chmod 755 .

start() {
  "$@" >"$1.out" 2>"$1.log" &
  started+=($!)
}

await() {
  for _ in {1..120}; do
    if "$@" 2>/dev/null; then return; fi
    sleep 0.5
  done
  tail ./*.log >&2
  echo "Gave up waiting for: $*" >&2
  exit 1
}

node_is_idle() {
  [[ $(sinfo --noheader --format=%t) == idle ]]
}

start_slurm() {
  mkdir state spool
  export SLURM_CONF=$scratch/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=eyebake
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge.sock
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=main Nodes=ALL Default=YES State=UP
END
  mungekey --create --keyfile="$scratch/munge.key"
  start munged --foreground --socket="$scratch/munge.sock" --key-file="$scratch/munge.key" \
    --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed"
  await test -S munge.sock
  start slurmctld -D
  start slurmd -D
  await node_is_idle
}

eyebake bake "$roster" -o embedded --outputs "$outputs" --data embedded-data

start_slurm
start eyebake-server --data farm-data --listen 127.0.0.1:0 --http 127.0.0.1:0
await grep -q listen eyebake-server.out
EYEBAKE_SERVER=$(sed -E 's/.*"listen": *"([^"]+)".*/\1/' eyebake-server.out)
export EYEBAKE_SERVER

batch=$(eyebake submit "$roster" --outputs "$outputs" --json | sed -nE 's/.*"batch": *"([0-9]+).*/\1/p')
# This returns once both workers have left of their own accord.
EYEBAKE_IDLE_SECONDS=5 sbatch --wait --array=1-2 --cpus-per-task=1 --mem=2G \
  "$root/deploy/slurm/workers.sbatch"
head eyebake-*_*.log
eyebake status "$batch"
eyebake fetch "$batch" -o slurm

diff --recursive embedded slurm
echo "The same bytes in all $(find slurm -type f | wc -l) files."
