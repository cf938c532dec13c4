#!/bin/bash
# What a one-node Slurm cannot show, with stand-ins for its commands: a second cluster, a shared file
# system that lags, and nodes that lose tasks.
. "$(dirname "$0")/../support/lib.sh"

mkdir bin work
cat >bin/sbatch <<'END'
#!/bin/bash
script=${*: -1} array=${*: -2:1}
echo "$*" >>"$SCRATCH/submitted"
run_tasks() {
    for ((task = 0; task <= ${array##*-}; task++)); do
        SLURM_ARRAY_TASK_ID=$task sh "$script"
    done
}
case $HABIT in
lagging)
    sed -i "s|/done'/|/unseen'/|" "$script"
    mkdir "${script%/*}/unseen"
    run_tasks
    echo "${script%/*}" >"$SCRATCH/folder" ;;
bare) NODE_IS_BARE=1 run_tasks ;;
esac
echo '17 nodes are down for repair'
echo '42;far'
END
cat >bin/squeue <<'END'
#!/bin/bash
[[ " $* " == *' --clusters=far '* ]] || exit 0
echo 'CLUSTER: far'
case $HABIT in
waiting) echo 'PENDING|Priority' ;;
lagging) echo 'COMPLETED|None' && touch "$SCRATCH/gone" ;;
losing) echo 'NODE_FAIL|NodeDown' ;;
esac
END
cat >bin/scancel <<'END'
#!/bin/sh
echo "$*" >>"$SCRATCH/cancelled"
END
cat >bin/node-cc <<'END'
#!/bin/sh
[ -z "$NODE_IS_BARE" ] || { echo 'no such module' >&2; exit 127; }
exec cc "$@"
END
printf '#!/bin/sh\n' >bin/scontrol
chmod +x bin/*
PATH=$SCRATCH/bin:$PATH

cd work
cp "$HERE"/data/{columns.c,order.lua} .
tune=("$WHET" tune columns.c --cc node-cc --flags -O1 --recipe order.lua --trials 2 --json --slurm '--clusters=far')

# The job is watched and cancelled on its own cluster, where 42 is not somebody's local job.
HABIT=waiting "${tune[@]}" -o waiting >stdout 2>stderr &
wait_until 60 grep -qs 'job 42 is pending: Priority' stderr || fail "no reason was shown" stderr
kill -TERM $!
wait $! || true
assert_equal "$(cat ../cancelled)" '--clusters=far 42'

# Files that show only after the job has left the queue are waited for.
rm ../submitted
HABIT=lagging "${tune[@]}" -o lagging >stdout 2>stderr &
wait_until 60 test -e ../gone || fail "the queue was not asked" stderr
sleep 1
mv "$(cat ../folder)"/unseen/* "$(cat ../folder)/done"
wait $! || fail "tuning failed" stderr
assert_json stdout '.nests[0].trials | length == 2 and all(.end == "measured")'
assert_equal "$(wc -l <../submitted)" 1

# Lost trials are no verdict, and are not stored as one.
HABIT=losing run_status 1 "${tune[@]}" -o losing
assert_contains stderr 'twice ended without results (NODE_FAIL)'
HABIT=bare run_status 1 "${tune[@]}" -o bare
assert_contains stderr 'the original does not compile on a Slurm node'
assert_contains stderr 'no such module'
for folder in losing bare; do
    [[ ! -e $folder/result.json ]] || fail "there is a verdict" "$folder/result.json"
    run whet trials "$folder/trials.db" --json
    assert_json stdout '.trials | all(.detail == "the same as the original")'
done
