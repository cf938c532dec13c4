-- Tries many cases with one run of whet and of the compiler. A case is { kernel, steps }.
--
-- A setting holds whet and its patience in seconds, the folder to work in, the language, the build,
-- and `spent`, the CPU seconds of each stage. A failure is { kind, detail }.
local builds = require("builds")
local passes = require("passes")
local shell = require("shell")

local batch = {}

local function timed(setting, stage, ...)
  local start = shell.cpu_seconds()
  local succeeded, printed, status = shell.run(setting.folder, ...)
  setting.spent[stage] = (setting.spent[stage] or 0) + shell.cpu_seconds() - start
  return succeeded, printed, status
end

-- Runs whet with passes.txt, for at most so many seconds. Returns a failure, or nil and remarks.
function batch.apply(setting, input, output, seconds)
  local form = "%s apply %s --passes-file passes.txt --threads 2 -o %s"
  local command = form:format(setting.whet, input, output)
    .. (setting.is_marked and " --marked" or "")
  setting.commands = command .. "\n"
  local succeeded, printed, status =
    timed(setting, "whet", "ulimit -c 0; ulimit -S -t %d; %s", seconds, command)
  if succeeded then
    return nil, printed
  end
  local is_out_of_time = status == 128 + 24 or status == 24 -- SIGXCPU
  local detail = printed:gsub("[^\n]*: remark: [^\n]*\n", "")
  return { kind = is_out_of_time and "whet-hangs" or "whet-fails", detail = detail }
end

-- A program is cut at the comments that open its cases. The prelude is piece 0.
local function cut(text)
  local pieces, start, index = {}, 1, 0
  for at, number in text:gmatch("()\n[/!]+ case (%d+)\n") do
    pieces[index], start, index = text:sub(start, at), at + 1, tonumber(number)
  end
  pieces[index] = text:sub(start)
  return pieces
end

-- What whet puts at the end of a marked file goes to the case that it belongs to.
local function share_out(pieces)
  local last = #pieces
  for index = 0, last - 1 do
    for name in pieces[index]:gmatch("whet: (%S+) stands in") do
      local form = "\n[/*!]+ whet: start of %s: .-whet: end of %s%%f[^%%w_][^\n]*\n"
      pieces[last] = pieces[last]:gsub(form:format(name, name), function(routine)
        pieces[index] = pieces[index] .. routine
        return ""
      end)
    end
  end
end

local function reverts(setting, extension)
  local form = "cp rewritten%s reverted%s && %s check reverted%s && %s revert reverted%s"
    .. " && cmp original%s reverted%s"
  local e, whet = extension, setting.whet
  return shell.run(setting.folder, form, e, e, whet, e, whet, e, e, e)
end

-- For each line of the pieces joined, the case that it belongs to.
local function owners(pieces, cases)
  local by_line = {}
  for index = 0, #cases do
    for _ in (pieces[index] or ""):gmatch("\n") do
      table.insert(by_line, cases[index] or false)
    end
  end
  return by_line
end

local function write_input(setting, cases)
  local language = setting.language
  local texts, steps = { language.prelude }, {}
  for i, case in ipairs(cases) do
    texts[i + 1] = ("%s case %d\n\n%s"):format(language.comment, i, language.routine(case.kernel))
    steps[i] = passes.text(case.steps, language.target(case.kernel), "\n")
    case.fired, case.failure, case.is_changed = {}, nil, false
  end
  local text = table.concat(texts, "\n") .. "\n"
  shell.write(setting.folder .. "/original" .. language.extension, text)
  shell.write(setting.folder .. "/passes.txt", table.concat(steps, "\n") .. "\n")
  return cut(text)
end

local function is_open(case)
  return case.is_changed and not case.failure
end

-- Compiles the cases that changed and have not failed. The first that an error points at fails,
-- as `kind`, and the rest are compiled again. Returns a failure that it cannot lay on a case.
local function compile(setting, cases, pieces, name, checks, kind)
  local kept, source = { [0] = pieces[0] }, name .. setting.language.extension
  for i, case in ipairs(cases) do
    kept[i] = is_open(case) and pieces[i] or ""
  end
  shell.write(setting.folder .. "/" .. source, table.concat(kept, "", 0))
  local command = builds.command(setting, source, name, checks)
  setting.commands = setting.commands .. command .. "\n"
  local succeeded, output = timed(setting, "compilers", "%s", command)
  if succeeded then
    return nil
  end
  local by_line = owners(kept, cases)
  for at, line in output:gmatch("()" .. name .. "%.%w+:(%d+):%d+:") do
    local case = by_line[tonumber(line)]
    if case and not case.failure then
      case.failure = { kind = kind, detail = output:sub(at, at + 1000) }
      return compile(setting, cases, pieces, name, checks, kind)
    end
  end
  return { kind = kind, detail = output }
end

-- Pretended threads take fixed shares.
local function fit_to_pretended_threads(text)
  text = text:gsub("schedule%(dynamic", "schedule(static")
  return (text:gsub("(#pragma omp parallel[^\n]-) if ?%b()", "%1"))
end

-- Returns the failures of the open cases, by case.
local function compare(setting, cases)
  local names, by_name, failures = {}, {}, {}
  for _, case in ipairs(cases) do
    local name = setting.language.symbol(case.kernel)
    names[#names + 1], by_name[name] = is_open(case) and name or nil, case
  end
  local comparer = builds.tool(setting.folder, setting.build.comparer)
  local form = "ASAN_OPTIONS=detect_leaks=0:symbolize=0 ./%s ./old.so ./new.so %s 2>compare.log"
  local succeeded, output = timed(setting, "runs", form, comparer, table.concat(names, " "))
  assert(succeeded, succeeded or shell.read(setting.folder .. "/compare.log"))
  for name, kind, detail in output:gmatch("(%S+) (%S+) ([^\n]*)") do
    failures[by_name[name]] = { kind = kind, detail = detail }
  end
  return failures
end

-- The original is built without checks, which is quicker. A case that then fails is judged against
-- an original that is built like the rewritten version, which may do the same.
local function build_and_compare(setting, cases, old, new)
  local checks = setting.build.checks
  local failure = compile(setting, cases, old, "old", "", "invalid")
    or compile(setting, cases, new, "new", checks, "does-not-compile")
  if failure then
    return failure
  end
  local failures = compare(setting, cases)
  if next(failures) and checks ~= "" then
    local suspects, pieces = {}, { [0] = old[0] }
    for i, case in ipairs(cases) do
      if failures[case] then
        table.insert(suspects, case)
        pieces[#suspects] = old[i]
      end
    end
    failure = compile(setting, suspects, pieces, "old", checks, "invalid")
    failures = failure and {} or compare(setting, suspects)
  end
  for case, found in pairs(failures) do
    case.failure = found
  end
  return failure
end

-- Returns a failure that it cannot lay on one case; else it sets each case's own.
local function try_together(setting, cases)
  local extension, old = setting.language.extension, write_input(setting, cases)
  local input = ("original%s %s"):format(extension, builds.whet_options(setting))
  local seconds = setting.patience + #cases // 4
  local failure, remarks = batch.apply(setting, input, "rewritten" .. extension, seconds)
  if failure then
    return failure
  end
  local by_line = owners(old, cases)
  for line, name in remarks:gmatch(":(%d+):%d+: remark: ([%w-]+): [^\n]*%[applied%]\n") do
    by_line[tonumber(line)].fired[name] = true
  end
  local new = cut(shell.read(setting.folder .. "/rewritten" .. extension))
  if setting.is_marked then
    local is_restored, printed = reverts(setting, extension)
    if not is_restored then
      return { kind = "does-not-revert", detail = printed }
    end
    share_out(new)
  end
  for i, case in ipairs(cases) do
    if not new[i] then
      return { kind = "loses-comment", detail = "the comment before the routine is gone" }
    end
    case.is_changed, new[i] = new[i] ~= old[i], fit_to_pretended_threads(new[i])
  end
  return build_and_compare(setting, cases, old, new)
end

-- Sets each case's `fired`, `is_changed` and `failure`.
function batch.try(setting, cases)
  local failure = try_together(setting, cases)
  if failure and #cases == 1 then
    cases[1].failure = failure
  elseif failure then
    local half = #cases // 2
    batch.try(setting, table.move(cases, 1, half, 1, {}))
    batch.try(setting, table.move(cases, half + 1, #cases, 1, {}))
  end
end

return batch
