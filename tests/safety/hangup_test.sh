#!/bin/bash
# Closing the terminal, or the pipe that whet prints to, leaves no scratch folder behind.
. "$(dirname "$0")/start.sh"

program '#include <unistd.h>
int main(void) { work(1); sleep(600); }'
mkdir ../scratch
for signal in HUP PIPE; do
    TMPDIR=$SCRATCH/scratch env --default-signal "$WHET" optimize p.c 2>stderr &
    pid=$!
    until compgen -G "../scratch/whet-*/built" >/dev/null; do
        kill -0 $pid
        sleep 0.05
    done
    kill -$signal $pid
    status=0
    wait $pid || status=$?
    assert_equal "$(kill -l $status)" $signal
    assert_equal "$(ls ../scratch)" ""
done
