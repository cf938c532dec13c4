-- Tries passes on a whole program from Csmith, which prints a checksum. A case is { steps }.
local batch = require("batch")
local passes = require("passes")
local shell = require("shell")

local csmith = {}

local FLAGS = "-I/usr/include/csmith -w"

local function build_and_run(folder, name, seconds)
  local form = "gcc -pipe -ffp-contract=off -fopenmp %s %s.c -o program"
  local succeeded, output = shell.run(folder, form, FLAGS, name)
  if not succeeded then
    return "does-not-compile", output
  end
  form = "ulimit -t %d; OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive ./program"
  succeeded, output = shell.run(folder, form, seconds)
  return not succeeded and "crashes" or nil, output
end

-- Writes original.c and returns what it prints; nil if, as some do, it runs for too long.
function csmith.generate(folder, seed)
  local options = "--max-funcs 4 --max-block-depth 4 --max-expr-complexity 5 --max-array-dim 2"
  -- Volatile data and pointers are all that most passes would see; leave them out of most programs.
  options = options .. (seed % 4 > 0 and " --no-volatiles" or "")
  options = options .. (seed % 2 > 0 and " --no-pointers --no-embedded-assigns" or "")
  shell.must(folder, "csmith --seed %d %s -o original.c", seed, options)
  local trouble, output = build_and_run(folder, "original", 1)
  return not trouble and output or nil
end

-- Sets the case's `fired` and `failure`.
function csmith.try(setting, case, expected)
  case.fired, case.failure, case.is_changed = {}, nil, false
  shell.write(setting.folder .. "/passes.txt", passes.text(case.steps, nil, "\n") .. "\n")
  local input = "original.c --flags " .. shell.quote(FLAGS)
  local failure, output = batch.apply(setting, input, "rewritten.c", 2 * setting.patience)
  if failure then
    case.failure = failure
    return
  end
  for name in output:gmatch(": remark: ([%w-]+): [^\n]*%[applied%]\n") do
    case.fired[name], case.is_changed = true, true
  end
  local trouble, printed = build_and_run(setting.folder, "rewritten", 20)
  if trouble or printed ~= expected then
    case.failure = { kind = trouble or "differs", detail = printed }
  end
end

return csmith
