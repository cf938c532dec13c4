#!/usr/bin/env lua5.4
-- The differential test: random passes on random programs, which must compute what they did.
local here = arg[0]:match("^(.*)/") or "."
package.path = here .. "/?.lua;" .. package.path

local Job = require("job")
local passes = require("passes")
local shell = require("shell")
local Tally = require("tally")

local usage = [[
usage: run.lua [NAME=VALUE...]
  seed=1        the first program's seed; each next program takes the next one
  programs=3    how many programs of generated kernels; with seconds=, as many as fit
  seconds=      start no program, and stop reducing, after this time
  jobs=1        how many programs to try at once
  kernels=100   kernels in each, and so cases: each gets its own list of passes
  csmith=0      how many programs from Csmith, a case each
  steps=6       the most passes in a list
  patience=60   CPU seconds after which whet is taken to hang
  language=c,cpp,fortran   the languages, which take turns
  with=A,B      put one of these passes into every list
  without=A,B   never use these passes
  marked=no     yes writes the files as optimize does, and reverts them too
  reduce=yes    no saves failures as they are
  failures=     the folder for failures; build/differential by default
]]

-- A run starts each of its jobs as this script, with `job` and `folder`.
local options = {
  seed = 1, programs = -1, seconds = 0, jobs = 1, kernels = 100, csmith = 0, steps = 6,
  patience = 60, language = "c,cpp,fortran", with = "", without = "", reduce = "yes",
  marked = "no",
  failures = here .. "/../../build/differential", job = 0, folder = "",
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
if options.programs < 0 then
  options.programs = options.seconds > 0 and math.huge or 3
end

local function absolute(path)
  return shell.must(".", "realpath -m %s", shell.quote(path)):match("[^\n]*")
end

options.whet = shell.quote(absolute(os.getenv("WHET") or here .. "/../../build/whet"))
options.failures = absolute(options.failures)

-- The passes to use, and those to aim at.
local function choose_passes(folder)
  local all, wanted = {}, {}
  for _, pass in ipairs(passes.load(options.whet, folder)) do
    local function is_in(list)
      return ("," .. list .. ","):find("," .. pass.name .. ",", 1, true)
    end
    if not is_in(options.without) then
      all[#all + 1], wanted[#wanted + 1] = pass, is_in(options.with) and pass or nil
    end
  end
  return all, #wanted > 0 and wanted or all
end

local function run_jobs(folder)
  local command, jobs, tally = "exec lua5.4", {}, Tally.new()
  for i = 0, #arg do
    command = command .. " " .. shell.quote(arg[i])
  end
  for job = 1, options.jobs do
    shell.must(folder, "mkdir %d", job)
    local own = shell.quote(folder .. "/" .. job)
    jobs[job] = assert(io.popen(("%s job=%d folder=%s"):format(command, job, own), "w"))
  end
  local have_ended = true
  for _, job in ipairs(jobs) do
    have_ended = job:close() and have_ended
  end
  assert(have_ended, "a job broke off")
  for job = 1, options.jobs do
    tally:load(("%s/%d/tally"):format(folder, job))
  end
  tally:print((choose_passes(folder)))
  return tally:get("all", "failed") == 0
end

io.stdout:setvbuf("line")
if options.job > 0 then
  local folder = options.folder
  Job.new(options, folder, choose_passes(folder)):run():save(folder .. "/tally")
else
  local folder = shell.must(".", "mktemp -d -t whet-differential.XXXXXX"):match("[^\n]*")
  local has_ended, result = pcall(run_jobs, folder)
  shell.must(".", "rm -rf %s", shell.quote(folder))
  assert(has_ended, result)
  os.exit(result)
end
