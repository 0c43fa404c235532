#!/usr/bin/env bash
# Runs docs/examples/job-array.sh on a one-node Slurm, and compares its results with single runs.
# Needs root and Debian's slurmctld, slurmd, slurm-client and iproute2.
#
#   test/e2e/slurm-trial.sh CORPUS
set -euo pipefail
corpus=$(realpath "${1:?Usage: $0 CORPUS}")
project_root=$(realpath "$(dirname "$0")/../..")

# In its own namespaces the cluster has only a loopback interface, needs no authentication, and ends with this script.
if (($$ != 1)); then exec unshare --net --uts --pid --fork --kill-child --mount-proc bash "$0" "$corpus"; fi
ip link set lo up
# Slurm resolves no IPv4 address unless the machine has one besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
hostname localhost

work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
cd "$work_directory"
mkdir bin state spool
export SLURM_CONF=$work_directory/slurm.conf PATH=$work_directory/bin:$PATH
cat >slurm.conf <<CONF
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MpiDefault=none
MailProg=/bin/true
StateSaveLocation=$work_directory/state
SlurmdSpoolDir=$work_directory/spool
SlurmctldPidFile=$work_directory/slurmctld.pid
SlurmdPidFile=$work_directory/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8192
PartitionName=trial Nodes=localhost Default=YES
CONF

# While the file "inject-failure" exists, part 2 fails.
cat >bin/burrows <<WRAPPER
#!/bin/sh
[ "\$SLURM_ARRAY_TASK_ID" = 2 ] && [ -f "$work_directory/inject-failure" ] && exit 1
exec "$(command -v node)" "$project_root/dist/cli.cjs" "\$@"
WRAPPER
chmod +x bin/burrows

wait_until() {
  local deadline=$((SECONDS + 60))
  while ((SECONDS < deadline)); do
    if "$@"; then return; fi
    sleep 0.25
  done
  tail ./*.log ./*.parts/*.log >&2
  return 1
}
is_node_idle() { [[ $(sinfo -h -o %t 2>/dev/null) == idle ]]; }
is_queue_empty() { [[ -z $(squeue -h) ]]; }
run_array() { "$project_root/docs/examples/job-array.sh" "$@" && wait_until is_queue_empty; }

slurmctld -D 2>slurmctld.log &
slurmd -D 2>slurmd.log &
wait_until is_node_idle

run_array 3 merged.burrows count "$corpus"
burrows count "$corpus" -o single.burrows
cmp merged.burrows single.burrows

touch inject-failure
run_array 4 merged.csv sweep merged.burrows
[[ ! -e merged.csv ]]
rm inject-failure
run_array 4 merged.csv sweep merged.burrows | tee retry.log
grep -q "these parts: 2$" retry.log
burrows sweep "$corpus" -o single.csv
cmp merged.csv single.csv

echo "Both job arrays gave the single run's bytes, one of them after a failed part was run again."
