#!/usr/bin/env lua5.4
-- The differential test: random passes on random programs, which must compute what they did.
local here = arg[0]:match("^(.*)/") or "."
package.path = here .. "/?.lua;" .. package.path

local batch = require("batch")
local csmith = require("csmith")
local dice = require("dice")
local kernels = require("kernels")
local passes = require("passes")
local reduce = require("reduce")
local shell = require("shell")

local usage = [[
usage: run.lua [NAME=VALUE...]
  seed=1        the first program's seed; each next program takes the next one
  programs=4    how many programs of generated kernels
  kernels=25    kernels in each, and so cases: each gets its own list of passes
  csmith=0      how many programs from Csmith, a case each
  steps=6       the most passes in a list
  patience=60   CPU seconds after which whet is taken to hang
  language=     c or fortran; both by default
  with=A,B      put one of these passes into every list
  without=A,B   never use these passes
  failures=     the folder for reduced failures; build/differential by default
]]

local options = {
  seed = 1, programs = 4, kernels = 25, csmith = 0, steps = 6, patience = 60,
  language = "", with = "", without = "", failures = here .. "/../../build/differential",
}
for _, word in ipairs(arg) do
  local name, value = word:match("^(%a+)=(.*)")
  if type(options[name]) == "number" then
    value = math.tointeger(tonumber(value))
  end
  if not options[name] or not value then
    io.stderr:write(usage)
    os.exit(2)
  end
  options[name] = value
end

local function absolute(path)
  return shell.must(".", "realpath -m %s", shell.quote(path)):match("[^\n]*")
end

local whet = shell.quote(absolute(os.getenv("WHET") or here .. "/../../build/whet"))
local folder = shell.must(".", "mktemp -d -t whet-differential.XXXXXX"):match("[^\n]*")

local all, wanted = {}, {}
for _, pass in ipairs(passes.load(whet)) do
  local function is_in(list)
    return ("," .. list .. ","):find("," .. pass.name .. ",", 1, true)
  end
  all[#all + 1] = not is_in(options.without) and pass or nil
  wanted[#wanted + 1] = is_in(options.with) and pass or nil
end
wanted = #wanted > 0 and wanted or all

local tally = { cases = 0, changed = 0, failed = 0, offered = {}, fired = {}, reported = {} }

local function count(case)
  tally.cases = tally.cases + 1
  tally.changed = tally.changed + (next(case.fired) and 1 or 0)
  local seen = {}
  for _, step in ipairs(case.steps) do
    if not seen[step.name] then
      seen[step.name] = true
      tally.offered[step.name] = (tally.offered[step.name] or 0) + 1
      tally.fired[step.name] = (tally.fired[step.name] or 0) + (case.fired[step.name] and 1 or 0)
    end
  end
end

-- Reduces and saves the first failure of each kind and list of passes. try() runs the case again.
local function report(name, case, try)
  local kind, first_detail = case.failure.kind, case.failure.detail
  local function still_fails()
    try()
    return case.failure and case.failure.kind == kind
  end
  tally.failed = tally.failed + 1
  reduce.steps(case.steps, still_fails)
  local steps = passes.text(case.steps, nil, ",")
  local signature = kind .. steps:gsub("%b()", "")
  print(("FAIL %s: %s after %s"):format(name, kind, steps))
  if tally.reported[signature] then
    return print("  like " .. tally.reported[signature])
  end
  tally.reported[signature] = name
  if case.kernel and kind ~= "whet-hangs" then
    reduce.kernel(case.kernel, still_fails)
  end
  local detail = still_fails() and case.failure.detail or "(not repeatable) " .. first_detail
  local saved = shell.quote(absolute(options.failures .. "/" .. name))
  shell.write(folder .. "/failure.txt", ("%s after %s\n%s\n"):format(kind, steps, detail))
  shell.must(folder, "rm -rf %s && mkdir -p %s && cp *.txt original.[cf]* %s", saved, saved, saved)
  shell.run(folder, "cp rewritten.[cf]* compare.log %s", saved)
  print(("  %s\n  saved in %s"):format(detail:sub(1, 500), saved))
end

local function clear_folder()
  shell.must(folder, "rm -f original.* rewritten.* compare.log")
end

local function try_kernels(seed)
  math.randomseed(seed)
  local fortran = require("print_fortran")
  local language = options.language
  language = language ~= "" and language or seed % 5 < 3 and "c" or "fortran"
  local setting = {
    whet = whet,
    patience = options.patience,
    folder = folder,
    language = language == "c" and require("print_c") or dice.pick({ fortran.free, fortran.fixed }),
    optimizes = seed % 4 == 0,
  }
  local cases = {}
  for i = 1, options.kernels do
    local pass = dice.pick(wanted)
    cases[i] = { kernel = kernels("k" .. i, setting.language.is_fortran, pass.name) }
    cases[i].steps = passes.draw(all, pass, options.steps)
  end
  batch.try(setting, cases)
  setting.checks_original = true
  for _, case in ipairs(cases) do
    count(case)
    if case.failure then
      report(seed .. "-" .. case.kernel.name, case, function()
        clear_folder()
        batch.try(setting, { case })
      end)
    end
  end
end

local function try_csmith(seed)
  math.randomseed(seed)
  clear_folder()
  local expected = csmith.generate(folder, seed)
  if not expected then
    return print(("left out Csmith's program %d, which runs for too long"):format(seed))
  end
  local case = { steps = passes.draw(all, dice.pick(wanted), 2 * options.steps) }
  local function try()
    csmith.try({ whet = whet, patience = options.patience, folder = folder }, case, expected)
  end
  try()
  count(case)
  if case.failure then
    report(seed .. "-csmith", case, try)
  end
end

local function run()
  batch.build_tools(folder, absolute(here))
  for seed = options.seed, options.seed + options.programs - 1 do
    try_kernels(seed)
  end
  for seed = options.seed, options.seed + options.csmith - 1 do
    try_csmith(seed)
  end
end

io.stdout:setvbuf("line")
local succeeded, problem = xpcall(run, debug.traceback)
shell.must(".", "rm -rf %s", shell.quote(folder))
assert(succeeded, problem)

for _, pass in ipairs(all) do
  local fired, offered = tally.fired[pass.name] or 0, tally.offered[pass.name] or 0
  print(("%-20s changed %5d of %5d cases"):format(pass.name, fired, offered))
end
print(("%d cases, %d changed, %d failed"):format(tally.cases, tally.changed, tally.failed))
os.exit(tally.failed == 0)
