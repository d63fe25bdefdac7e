#!/usr/bin/env bash
# Lends Slurm's nodes to a farm until its queue is empty.
#
#   export EYEBAKE_SERVER=HOST:7420 EYEBAKE_CA=FILE EYEBAKE_TOKEN_FILE=FILE
#   sbatch [--array=1-32] [--mem=16G] workers.sbatch [WORKER FLAG...]
#
# The worker reads its memory grant from Slurm. A minute before the time limit
# it gets SIGTERM, and hands its jobs back.

#SBATCH --job-name=eyebake
#SBATCH --array=1-8
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=4:00:00
#SBATCH --signal=B:TERM@60
#SBATCH --requeue
#SBATCH --output=eyebake-%A_%a.log

set -euo pipefail

# With exec, the signal reaches the worker and not a shell.
exec eyebake-worker \
  --server "${EYEBAKE_SERVER:?set it to the HOST:PORT of the farm}" \
  --name "$SLURMD_NODENAME-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID" \
  --jobs "$SLURM_CPUS_PER_TASK" \
  --idle-exit "${EYEBAKE_IDLE_SECONDS:-60}" \
  "$@"
