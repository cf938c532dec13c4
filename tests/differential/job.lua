-- One job's share of a run: makes programs, tries them, and reduces and saves what fails.
local batch = require("batch")
local builds = require("builds")
local csmith = require("csmith")
local dice = require("dice")
local kernels = require("kernels")
local passes = require("passes")
local reduce = require("reduce")
local shell = require("shell")
local Steering = require("steering")
local Tally = require("tally")

local Job = {}
Job.__index = Job

local languages = {
  c = function()
    return require("routine_c")("c")
  end,
  cpp = function()
    return require("routine_c")("cpp")
  end,
  fortran = function()
    return require("routine_fortran")(dice.chance(80) and "free" or "fixed")
  end,
}

-- The options are run.lua's. Lists are drawn from the passes `all`, and each holds one of `wanted`.
function Job.new(options, folder, all, wanted)
  local job = { options = options, folder = folder, all = all, wanted = wanted }
  job.tally, job.reported, job.steerings = Tally.new(), {}, {}
  job.deadline = options.seconds > 0 and os.time() + options.seconds or math.huge
  for name in pairs(languages) do
    job.steerings[name] = Steering.new(all, wanted)
  end
  return setmetatable(job, Job)
end

function Job:has_time()
  return os.time() < self.deadline
end

function Job:setting(language)
  local options = self.options
  return {
    is_marked = options.marked == "yes",
    whet = options.whet, patience = options.patience, folder = self.folder, spent = {},
    language = language, build = language and builds.draw(language),
  }
end

function Job:clear_folder()
  shell.must(self.folder, "rm -f original.* rewritten.* old.* new.* k*.mod compare.log")
end

-- Reduces and saves the first failure of each kind and list of passes. try() runs the case again.
function Job:report(name, setting, case, try)
  local kind, first_detail = case.failure.kind, case.failure.detail
  local function fails()
    self:clear_folder()
    try()
    return case.failure and case.failure.kind == kind
  end
  local function still_fails()
    return self.options.reduce == "yes" and self:has_time() and fails()
  end
  reduce.steps(case.steps, still_fails)
  local steps = passes.text(case.steps, nil, ",")
  local signature = kind .. steps:gsub("%b()", "")
  local heading = ("FAIL %s: %s after %s"):format(name, kind, steps)
  if self.reported[signature] then
    return print(heading .. "\n  like " .. self.reported[signature])
  end
  self.reported[signature] = name
  if case.kernel and kind ~= "whet-hangs" then
    reduce.kernel(case.kernel, still_fails)
  end
  local detail = fails() and case.failure.detail or "(not repeatable) " .. first_detail
  local folder, saved = self.folder, shell.quote(self.options.failures .. "/" .. name)
  local account = ("%s after %s\n%s\n\n%s"):format(kind, steps, detail, setting.commands)
  shell.write(folder .. "/failure.txt", account)
  shell.must(folder, "rm -rf %s && mkdir -p %s && cp *.txt original.* %s", saved, saved, saved)
  shell.run(folder, "cp rewritten.* compare.log %s", saved)
  print(("%s\n  %s\n  saved in %s"):format(heading, detail:sub(1, 500), saved))
end

-- Counts what trying cases has cost since the start, which leaves out reducing them.
function Job:count_time(language, setting, start)
  self.tally:add(language, "seconds", shell.cpu_seconds() - start)
  for stage, seconds in pairs(setting.spent) do
    self.tally:add(language, stage, seconds)
  end
end

function Job:try_kernels(seed, language_name)
  math.randomseed(seed)
  local start, language = shell.cpu_seconds(), languages[language_name]()
  local setting, steering, cases = self:setting(language), self.steerings[language_name], {}
  for i = 1, self.options.kernels do
    math.randomseed(seed, i)
    local theme, steps = steering:draw(self.options.steps)
    cases[i] = { theme = theme, steps = steps, kernel = kernels.draw("k" .. i, language, theme) }
  end
  self:clear_folder()
  batch.try(setting, cases)
  self:count_time(language_name, setting, start)
  for _, case in ipairs(cases) do
    self.tally:count(language_name, case)
    steering:learn(case)
    if case.failure then
      self:report(seed .. "-" .. case.kernel.name, setting, case, function()
        batch.try(setting, { case })
      end)
    end
  end
end

function Job:try_csmith(seed)
  math.randomseed(seed)
  local start, setting = shell.cpu_seconds(), self:setting()
  self:clear_folder()
  local expected = csmith.generate(self.folder, seed)
  if not expected then
    return print(("left out Csmith's program %d, which runs for too long"):format(seed))
  end
  local source = shell.read(self.folder .. "/original.c")
  local case = { steps = passes.draw(self.all, dice.pick(self.wanted), 2 * self.options.steps) }
  local function try()
    shell.write(self.folder .. "/original.c", source)
    csmith.try(setting, case, expected)
  end
  try()
  self:count_time("csmith", setting, start)
  self.tally:count("csmith", case)
  if case.failure then
    self:report(seed .. "-csmith", setting, case, try)
  end
end

-- Tries every `jobs`th program, starting at the job's number.
function Job:run()
  local options, names = self.options, {}
  for name in options.language:gmatch("[^,]+") do
    names[#names + 1] = assert(languages[name] and name, "no such language")
  end
  local function each(count, try)
    local index = options.job - 1
    while index < count and self:has_time() do
      try(options.seed + index)
      index = index + options.jobs
    end
  end
  each(options.csmith, function(seed)
    self:try_csmith(seed)
  end)
  each(options.programs, function(seed)
    self:try_kernels(seed, names[seed % #names + 1])
  end)
  return self.tally
end

return Job
