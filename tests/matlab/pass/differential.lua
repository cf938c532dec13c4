#!/usr/bin/env lua5.4
-- The differential test for MATLAB: generates cases, has whet rewrite them, and runs both versions
-- in Octave, a batch to each process. Case N of any run is the same as seed=N cases=1.
--
-- usage: differential.lua [seed=1] [cases=100] [compile=0] [folder=matlab-cases]
-- with whet in $WHET. compile=1 compiles the loops. The folder keeps the cases that were wrong.
local here = arg[0]:match("(.*)/") or "."
package.path = ("%s/?.lua;%s/../../differential/?.lua;%s"):format(here, here, package.path)
local case = require("case")
local shell = require("shell")

local BATCH, SECONDS_A_BATCH = 250, 300
local options = { seed = 1, cases = 100, compile = 0, folder = "matlab-cases" }
for _, word in ipairs(arg) do
  local name, value = word:match("^(%l+)=(.+)$")
  assert(options[name], "unknown option " .. word)
  options[name] = math.tointeger(value) or value
end

local function absolute(path)
  return (shell.must(".", "realpath -m %s", shell.quote(path)):gsub("\n$", ""))
end

local whet, root = absolute(assert(os.getenv("WHET"), "set WHET")), absolute(options.folder)
local totals = { changed = 0, same = 0, invalid = 0, wrong = 0 }
local passes = {
  "vectorize", "preallocate", "hoist", "simplify-range", "drop-slice", "reuse-slice", "repack",
}
local compared_by_pass, compiled_runs = {}, 0
if options.compile == 1 then
  passes = { "compile" }
end

-- All MEX files go into one folder, and share one build of the runtime.
local BUILD = [[
mkdir -p mex
for source in */whet_old_*.c; do
  flags='-O1 -ffp-contract=off -fno-builtin -fPIC'
  [ -e mex/runtime.o ] || cc $flags -c "${source%/*}/whet_mex.c" -o mex/runtime.o
  cc $flags -shared "$source" mex/runtime.o -lm -o "mex/$(basename "$source" .c).mex" ||
    echo failed >>"${source%/*}/log"
done
]]

local function report(seed, problem)
  totals.wrong = totals.wrong + 1
  print(("%s/%d: %s"):format(root, seed, problem))
end

-- Writes the cases and has whet rewrite them, into new.m.
local function rewrite(first, last)
  local texts, folders, commands = {}, {}, {}
  for seed = first, last do
    math.randomseed(seed)
    local files, tried = case.choose()
    if options.compile == 1 then
      tried = shell.quote(("compile(speculate=%s)"):format(seed % 3 > 0))
    end
    for name, text in pairs(files) do
      texts[seed .. "/" .. name] = text
      folders[#folders + 1] = (seed .. "/" .. name):match("(.*)/")
    end
    commands[#commands + 1] = ("%s apply @/old.m --passes %s -o @/new.m 2>@/log"
      .. " || echo failed >>@/log\n"):gsub("@", seed):format(shell.quote(whet), tried)
  end
  shell.must(".", "mkdir -p %s", shell.quote(root))
  shell.must(root, "mkdir -p %s", table.concat(folders, " "))
  for path, text in pairs(texts) do
    shell.write(root .. "/" .. path, text)
  end
  commands[#commands + 1] = options.compile == 1 and BUILD or ""
  shell.write(root .. "/rewrite.sh", table.concat(commands))
  shell.must(root, "sh rewrite.sh && rm rewrite.sh")
end

-- The verdicts by seed. A case that ends Octave or hangs has none, and the rest run again.
local function compare(seeds)
  local verdicts, first = {}, 1
  while first <= #seeds do
    local names = table.concat(seeds, "', '", first)
    local call = ("compare_cases(strcat([pwd, '/'], {'%s'}))"):format(names)
    local _, output = shell.run(root,
      "WHET_MEX_TRACE=1 timeout -s KILL %d octave-cli -qf --no-history --path %s --eval %s 2>&1",
      SECONDS_A_BATCH, shell.quote(("%s:%s/mex"):format(absolute(here .. "/data"), root)),
      shell.quote(call))
    compiled_runs = compiled_runs + select(2, output:gsub(" has run\n", ""))
    for seed, verdict in output:gmatch("/(%d+) ([^\n]+)") do
      verdicts[tonumber(seed)] = verdict
    end
    assert(next(verdicts), output)
    while verdicts[seeds[first]] do
      first = first + 1
    end
    first = first + 1
  end
  return verdicts
end

local function run_batch(first, last)
  rewrite(first, last)
  local changed, logs, done = {}, {}, {}
  for seed = first, last do
    logs[seed] = shell.read(("%s/%d/log"):format(root, seed))
    if logs[seed]:find("failed\n$") then
      report(seed, "whet failed")
    else
      table.insert(logs[seed]:find("%[applied%]") and changed or done, seed)
    end
  end
  totals.changed = totals.changed + #changed
  local verdicts = compare(changed)
  for _, seed in ipairs(changed) do
    local verdict = verdicts[seed] or "Octave stopped"
    if verdict == "same" or verdict == "invalid" then
      totals[verdict] = totals[verdict] + 1
      done[#done + 1] = seed
    else
      report(seed, verdict)
    end
    for _, pass in ipairs(verdict ~= "invalid" and passes or {}) do
      local has_fired = logs[seed]:find(pass:gsub("%-", "%%-") .. ": [^\n]*%[applied%]")
      compared_by_pass[pass] = (compared_by_pass[pass] or 0) + (has_fired and 1 or 0)
    end
  end
  shell.must(root, "rm -rf -- %s", table.concat(done, " "))
end

local last = options.seed + options.cases - 1
for first = options.seed, last, BATCH do
  run_batch(first, math.min(first + BATCH - 1, last))
end
for _, pass in ipairs(passes) do
  print(("%s changed %d"):format(pass, compared_by_pass[pass] or 0))
end
if options.compile == 1 then
  print(("%d compiled loops ran to their end"):format(compiled_runs))
end
print(("%d cases, %d changed, %d of which fail as written, %d wrong")
  :format(options.cases, totals.changed, totals.invalid, totals.wrong))
os.exit(totals.wrong == 0)
