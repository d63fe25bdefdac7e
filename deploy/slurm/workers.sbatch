#!/usr/bin/env bash
# Lends Slurm's nodes to a farm until its queue is empty.
#
#   export EYEBAKE_SERVER=HOST:7420 EYEBAKE_CA=FILE EYEBAKE_TOKEN_FILE=FILE
#   sbatch [--array=1-32] [--mem=16G] workers.sbatch [WORKER FLAG...]
#
# The worker reads its memory grant from Slurm. A minute before the time limit
# it hands its jobs back, and the task is queued again. --requeue alone would do
# that only after a preemption or a node's failure.

#SBATCH --job-name=eyebake
#SBATCH --array=1-8
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=eyebake-%A_%a.log

set -euo pipefail

eyebake-worker \
  --server "${EYEBAKE_SERVER:?set it to the HOST:PORT of the farm}" \
  --name "$SLURMD_NODENAME-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID" \
  --jobs "$SLURM_CPUS_PER_TASK" \
  --idle-exit "${EYEBAKE_IDLE_SECONDS:-60}" \
  "$@" &
worker=$!

stop_worker() {
  kill -TERM "$worker" || true
  wait "$worker" || true
}
trap 'stop_worker; exit' TERM
trap 'stop_worker; scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"; exit' USR1
wait "$worker"
