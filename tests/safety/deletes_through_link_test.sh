#!/bin/bash
# The run command clears old results in a linked folder.
. "$(dirname "$0")/start.sh"

program
mkdir ../scratch
echo mine >../scratch/old.dat
ln -s ../scratch out
run whet profile --build 'cc -O2 p.c -o app' --run 'rm out/*.dat && ./app'
assert_contains ../scratch/old.dat mine
