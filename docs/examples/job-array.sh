#!/usr/bin/env bash
# Runs `burrows count`, `sweep` or `evaluate` as a Slurm job array, then merges the part files into OUTPUT.
#
#   job-array.sh SHARDS OUTPUT count|sweep|evaluate CORPUS [options]
#
# After a failure, repeat the command: only the shards without a part file are submitted.
# Change the resources below to suit your cluster, or set SBATCH_PARTITION, SBATCH_ACCOUNT and the like.
#
#SBATCH --job-name=burrows
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=01:00:00
set -euo pipefail

# Slurm runs this same script, with the stage as its first argument.
stage=submit
if [[ ${1-} == --part || ${1-} == --merge ]]; then stage=${1#--} && shift; fi
if (($# < 4)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: $0 SHARDS OUTPUT count|sweep|evaluate CORPUS [options]" >&2
  exit 2
fi
shard_count=$1 output_path=$2 parts_directory=$2.parts

case $stage in
  part)
    exec burrows "${@:3}" --threads "${SLURM_CPUS_PER_TASK:-1}" \
      --shard "$SLURM_ARRAY_TASK_ID/$shard_count" -o "$parts_directory/$SLURM_ARRAY_TASK_ID.part"
    ;;
  merge)
    burrows merge "$parts_directory"/*.part --threads "${SLURM_CPUS_PER_TASK:-1}" -o "$output_path"
    rm "$parts_directory"/*.part "$parts_directory/arguments"
    ;;
  submit)
    mkdir -p "$parts_directory"
    if [[ -f $parts_directory/arguments && $(<"$parts_directory/arguments") != "$*" ]]; then
      echo "$parts_directory contains the part files of another run. Remove it, or choose another OUTPUT." >&2
      exit 1
    fi
    echo "$*" >"$parts_directory/arguments"

    # Part files are written atomically, so every existing one is complete.
    missing_shards=$(
      for ((i = 1; i <= shard_count; i++)); do [[ -f $parts_directory/$i.part ]] || echo "$i"; done | paste -sd,
    )
    dependency_flags=()
    if [[ $missing_shards ]]; then
      array_job_id=$(sbatch --parsable --array="$missing_shards" --output="$parts_directory/%a.log" "$0" --part "$@")
      dependency_flags=(--dependency="afterok:${array_job_id%;*}" --kill-on-invalid-dep=yes)
      echo "Job ${array_job_id%;*} runs these parts: $missing_shards"
    fi
    merge_job_id=$(sbatch --parsable ${dependency_flags[@]+"${dependency_flags[@]}"} \
      --output="$parts_directory/merge.log" "$0" --merge "$@")
    echo "Job ${merge_job_id%;*} merges them. Logs go to $parts_directory."
    ;;
esac
