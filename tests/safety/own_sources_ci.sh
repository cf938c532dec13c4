#!/bin/bash
# Copies of the sources replace or remove only copies that are as whet wrote them.
. "$(dirname "$0")/results.sh"

mkdir src
echo mine >src/notes.txt
refused 'a folder src that whet did not write' optimize idle.c -o .
rm -r src

program
run optimize p.c -o .
assert_json result.json .changed
cp src/p.c ../copy.c
echo '/* my own work */' >>src/p.c
refused 'src/p.c that was edited' optimize idle.c -o .
cp ../copy.c src/p.c
refused 'would overwrite src/p.c' optimize src/p.c -o .
echo mine >src/idle.c
refused 'src/idle.c that whet did not write' optimize idle.c -o .

mv src/idle.c src/notes.txt
cp changes.patch ../first.patch
run optimize idle.c -o .
assert_equal "$(ls src)" notes.txt
run optimize idle.c -o .
assert_same previous.patch ../first.patch
