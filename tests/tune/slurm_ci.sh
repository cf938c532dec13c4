#!/bin/bash
# Tunes through a real Slurm, which runs on loopback from this test's folder.
. "$(dirname "$0")/../support/lib.sh"
PATH=$PATH:/usr/sbin
need munged mungekey slurmctld slurmd sbatch

daemons=()
stop_cluster() {
    timeout 10 scancel --user="$user" 2>/dev/null || true
    wait_until 20 is_idle || true
    ((${#daemons[@]} == 0)) || kill "${daemons[@]}" 2>/dev/null || true
    wait
    clean_up
}

is_idle() {
    [[ -z $(timeout 5 squeue --noheader) ]]
}

is_up() {
    [[ $(timeout 5 sinfo --noheader --format=%t 2>/dev/null) == idle ]]
}

user=$(id -un) port=$((20000 + $$ % 10000))
mkdir cluster cluster/state cluster/spool
export SLURM_CONF=$SCRATCH/cluster/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthType=auth/munge
AuthInfo=socket=$SCRATCH/cluster/munge.socket
StateSaveLocation=$SCRATCH/cluster/state
SlurmdSpoolDir=$SCRATCH/cluster/spool
SlurmctldPidFile=$SCRATCH/cluster/slurmctld.pid
SlurmdPidFile=$SCRATCH/cluster/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc=$SCRATCH/cluster/jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
MaxArraySize=2
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=1
PartitionName=trials Nodes=node Default=YES State=UP
PartitionName=short Nodes=node MaxTime=5 State=UP
END
trap stop_cluster EXIT

mungekey --create --keyfile=cluster/munge.key
munged --foreground --force --key-file="$SCRATCH/cluster/munge.key" \
    --socket="$SCRATCH/cluster/munge.socket" --pid-file="$SCRATCH/cluster/munge.pid" \
    --seed-file="$SCRATCH/cluster/munge.seed" >cluster/munge.log 2>&1 &
daemons+=($!)
wait_until 20 test -S cluster/munge.socket || fail "munge did not start" cluster/munge.log
slurmctld -D >cluster/slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N node >cluster/slurmd.log 2>&1 &
daemons+=($!)
wait_until 60 is_up || fail "Slurm did not start" cluster/*.log

mkdir work
cd work
cp "$HERE/data/columns.c" .
sed 's/64, 512, 512/16, 512, 512/' "$HERE/data/order.lua" >order.lua
tune=("$WHET" tune columns.c --flags -O1 --recipe order.lua --budget 300 --json)

# A task that is cancelled midway is run again, so all twelve points are still measured.
cat >stalling-cc <<END
#!/bin/sh
if [ -n "\${SLURM_JOB_ID:-}" ] && [ ! -e "$PWD/stalled" ]; then
    echo "\${SLURM_ARRAY_JOB_ID}_\$SLURM_ARRAY_TASK_ID" >"$PWD/stalled"
    exec sleep 300
fi
exec cc "\$@"
END
chmod +x stalling-cc
"${tune[@]}" --cc "$PWD/stalling-cc" --slurm '--partition=trials' >result 2>stderr &
whet=$!
wait_until 120 test -s stalled || fail "no task ran" stderr
scancel "$(cat stalled)"
wait $whet || fail "tuning failed" stderr
assert_json result '.changed and .nests[0].settings["sweep.plan"] == "turn"'
assert_json result '.nests[0].trials | length == 12 and all(.end == "measured")'
assert_contains ../cluster/jobs.txt JobState=CANCELLED
assert_contains ../cluster/jobs.txt ArrayTaskId=1
assert_lacks ../cluster/jobs.txt ArrayTaskId=2

# The user's filters for squeue do not hide a job that waits, and a partition may allow less than the
# usual half hour.
SQUEUE_PARTITION=trials SQUEUE_NAMES=other run "${tune[@]}" --trials 2 -o short \
    --slurm '--partition=short --begin=now+8'
assert_json stdout '.nests[0].trials | length == 2 and all(.end == "measured")'
assert_contains stderr 'is pending: BeginTime'
run_status 1 "${tune[@]}" --trials 2 --slurm '--partition=short --time=60' -o long
assert_contains stderr 'would never start the trials (PartitionTimeLimit)'
wait_until 20 is_idle || fail "jobs were left in the queue"

# Ctrl-C takes the waiting jobs out of the queue, whatever the user's filters for scancel.
set -m
SQUEUE_STATES=running SCANCEL_PARTITION=short "${tune[@]}" --slurm '--hold' -o held >result 2>stderr &
whet=$!
set +m
wait_until 60 grep -q 'is pending: JobHeldUser' stderr || fail "no reason was shown" stderr
kill -INT $whet
wait $whet || true
assert_json result '.interrupted and (.changed | not)'
wait_until 20 is_idle || fail "jobs were left in the queue"

run_status 1 "${tune[@]}" --slurm '--partition=absent' -o refused
assert_contains stderr 'invalid partition'
