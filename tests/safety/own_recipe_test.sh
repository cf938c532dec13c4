#!/bin/bash
# Results replace neither a file that the user wrote, nor one of whet's that the user has edited.
. "$(dirname "$0")/results.sh"

for file in recipe.lua report.html result.json changes.patch previous.patch; do
    printf 'whet.version(1)\n-- my own work\n' >$file
    refused "a file $file that whet did not write" optimize idle.c -o .
    rm $file
done

# A store shows that whet has been here, but not that it wrote the page.
cp "$ROOT/tests/formats/data/version1/trials.db" .
echo mine >report.html
refused 'report.html that whet did not write' optimize idle.c -o .
rm report.html
ln -s nowhere recipe.lua
refused 'recipe.lua that whet did not write' optimize idle.c -o .
rm recipe.lua

# whet's own files are replaced, also after a copy, until they are edited.
run optimize idle.c -o first
cp -r first out
run optimize idle.c -o out
echo '-- my own work' >>out/recipe.lua
refused 'recipe.lua that was edited' optimize idle.c -o out
refused 'recipe.lua that was edited' tune idle.c -o out --recipe out/recipe.lua
mv out/recipe.lua mine.lua
run whet tune idle.c -o out --recipe mine.lua

# A plan goes where it is told to, and what was there is kept.
cp mine.lua before.lua
run whet plan idle.c -o mine.lua
assert_lacks mine.lua 'my own work'
assert_same mine.lua.old before.lua
