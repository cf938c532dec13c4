-- Tries many cases with one run of whet and of the compiler. A case is { kernel, steps }.
--
-- A setting holds whet and its patience in seconds, the folder to work in, the language, and
-- whether to optimize (the vectorizer then takes `omp simd` at its word) or to check bounds.
-- A failure is { kind, detail }.
local passes = require("passes")
local shell = require("shell")

local batch = {}

-- gcc 12's block vectorizer can drop the rounding of a double that passes through a float.
local OPTIMIZE = "-O2 -fno-tree-slp-vectorize"

-- Runs whet with passes.txt, for at most so many seconds. Returns a failure, or nil and remarks.
function batch.apply(setting, input, output, seconds)
  local form = "ulimit -c 0; ulimit -S -t %d; "
    .. "%s apply %s --passes-file passes.txt --threads 2 -o %s"
  local succeeded, printed, status =
    shell.run(setting.folder, form, seconds, setting.whet, input, output)
  if succeeded then
    return nil, printed
  end
  local is_out_of_time = status == 128 + 24 or status == 24 -- SIGXCPU
  local detail = printed:gsub("[^\n]*: remark: [^\n]*\n", "")
  return { kind = is_out_of_time and "whet-hangs" or "whet-fails", detail = detail }
end

function batch.build_tools(folder, sources)
  local build = "gcc -O1 -D_GNU_SOURCE -rdynamic %s %s/compare.c %s/threads.c -o %s -lm -ldl"
  for name, flags in pairs({ plain = "", checked = "-fsanitize=address" }) do
    shell.must(folder, build, flags, shell.quote(sources), shell.quote(sources), name)
  end
end

-- The names of the passes that fired, by case.
local function read_remarks(remarks, first_lines, cases)
  for line, name in remarks:gmatch(":(%d+):%d+: remark: ([%w-]+): [^\n]*%[applied%]\n") do
    local index = #cases
    while index > 1 and first_lines[index] > tonumber(line) do
      index = index - 1
    end
    cases[index].fired[name] = true
  end
end

local function write_input(setting, cases)
  local language = setting.language
  local text, steps, first_lines = language.prelude, {}, {}
  for i, case in ipairs(cases) do
    first_lines[i] = select(2, text:gsub("\n", "")) + 1
    text = text .. "\n" .. language.routine(case.kernel)
    steps[i] = passes.text(case.steps, language.routine_name(case.kernel), "\n")
    case.fired, case.failure = {}, nil
  end
  shell.write(setting.folder .. "/original" .. language.extension, text)
  shell.write(setting.folder .. "/passes.txt", table.concat(steps, "\n") .. "\n")
  return first_lines
end

local function compile(setting, name, flags)
  local form = "%s -pipe -shared -fPIC -ffp-contract=off -fopenmp -w %s %s%s -o %s.so -lm"
  local language = setting.language
  return shell.run(setting.folder, form, language.compiler, flags, name, language.extension, name)
end

-- Pretended threads take fixed shares.
local function fit_to_pretended_threads(path)
  local text = shell.read(path):gsub("schedule%(dynamic", "schedule(static")
  shell.write(path, (text:gsub("(#pragma omp parallel[^\n]-) if ?%b()", "%1")))
end

local function compare(setting, cases)
  local language, names, by_name = setting.language, {}, {}
  for i, case in ipairs(cases) do
    names[i] = language.routine_name(case.kernel) .. language.symbol_suffix
    by_name[names[i]] = case
  end
  local is_plain = setting.optimizes or language.is_fortran
  local output = shell.must(
    setting.folder,
    "ASAN_OPTIONS=detect_leaks=0:symbolize=0 "
      .. "./%s ./original.so ./rewritten.so %s 2>compare.log",
    is_plain and "plain" or "checked",
    table.concat(names, " ")
  )
  for name, kind, detail in output:gmatch("(%S+) (%S+) ([^\n]*)") do
    local case = by_name[name]
    case.failure = { kind = kind, detail = detail }
  end
end

-- Returns a failure that it cannot lay on one case; else it sets each case's own.
local function try_together(setting, cases)
  local extension, checks = setting.language.extension, setting.language.checks
  local first_lines = write_input(setting, cases)
  local rewritten = "rewritten" .. extension
  local seconds = setting.patience + #cases // 4
  local failure, remarks = batch.apply(setting, "original" .. extension, rewritten, seconds)
  if failure then
    return failure
  end
  read_remarks(remarks, first_lines, cases)
  checks = setting.optimizes and "" or checks
  local succeeded, output = compile(setting, "original", setting.checks_original and checks or "")
  if not succeeded then
    return { kind = "invalid", detail = output }
  end
  fit_to_pretended_threads(setting.folder .. "/" .. rewritten)
  succeeded, output = compile(setting, "rewritten", setting.optimizes and OPTIMIZE or checks)
  if not succeeded then
    return { kind = "does-not-compile", detail = output }
  end
  compare(setting, cases)
end

-- Sets each case's `fired` and `failure`.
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
