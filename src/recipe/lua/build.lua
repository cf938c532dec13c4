-- What a recipe asks of the build and of the measurement.
local core, import = ...
local check = import("check")

local api = {}
local requests = { flags = {}, libraries = {}, environment = {} }

-- Without --trust-recipe a recipe can tune a program, but cannot name other code to run or a file.
local COMPILERS = {
  "^cc$", "^[cg]%+%+$", "^gcc$", "^gfortran$", "^clang$", "^clang%+%+$", "^flang$", "^flang%-new$",
  "^icx$", "^icpx$", "^ifx$", "^nvc$", "^nvc%+%+$", "^nvfortran$",
}
local FLAGS = {
  "^%-O%w*$", "^%-[fm][%w_=,+.-]+$", "^%-%-param=[%w=-]+$", "^%-[DU][%w_]+=?[%w_.,+-]*$",
}
local RISKY_FLAGS = {
  "plugin", "profile", "dump", "^%-fuse%-ld", "module", "^%-mllvm", "save", "opt%-info", "trace",
  "file", "list", "path", "^%-f.*%-dir",
}
local RISKY_VARIABLES = {
  "^LD", "PATH$", "^GCC_", "^CCC_", "^CCACHE", "^CMAKE", "^MAKE", "FLAGS$", "^BASH", "^PYTHON",
  "^PERL", "^OCTAVE", "TOOL", "^GIT_", "^C[CP]P?$", "^CXX$", "^F[C79]%d?$", "^A[RS]$", "^ENV$",
  "^SHELL", "^HOME$", "^IFS$", "^TMP", "DEPENDENCIES",
}

local function matches_any(text, patterns)
  for _, pattern in ipairs(patterns) do
    if text:find(pattern) then
      return true
    end
  end
  return false
end

local function allow(is_harmless, what, text)
  if not is_harmless and not core.is_trusted then
    check.fail("a recipe cannot ask for the %s '%s' unless you pass --trust-recipe", what, text)
  end
  return text
end

-- The words of a string, or of each string in a list.
local function words(value, what)
  local list = {}
  for _, item in ipairs(type(value) == "table" and value or { value }) do
    for word in check.type(item, "string", what):gmatch("%S+") do
      list[#list + 1] = word
    end
  end
  return list
end

local function add_flag(flag)
  local is_harmless = matches_any(flag, FLAGS)
    and (flag:find("^%-[DU]") or not matches_any(flag, RISKY_FLAGS))
  table.insert(requests.flags, allow(is_harmless, "flag", flag))
end

local function add_variable(name, value)
  local entry = name .. "=" .. check.text(value, name)
  local is_plain = entry:find("^[%a_][%w_]*=[%w_.,:{}+-]*$")
  allow(is_plain and not matches_any(name, RISKY_VARIABLES), "variable", entry)
  table.insert(requests.environment, entry)
end

local FIELDS = {
  compiler = "string",
  flags = "any",
  macros = "table",
  libraries = "any",
  environment = "table",
  threads = "integer",
}

function api.build(request)
  check.fields(request, FIELDS, "whet.build")
  if request.compiler then
    local family = request.compiler:gsub("%-[%d.]+$", "")
    requests.compiler = allow(matches_any(family, COMPILERS), "compiler", request.compiler)
  end
  for _, flag in ipairs(words(request.flags, "a flag")) do
    add_flag(flag)
  end
  for _, name in ipairs(check.keys(request.macros or {})) do
    local value = request.macros[name]
    local text = value == true and 1 or check.text(value, name)
    add_flag(value and ("-D%s=%s"):format(name, text) or "-U" .. name)
  end
  for _, name in ipairs(words(request.libraries, "a library")) do
    table.insert(requests.libraries, "-l" .. allow(name:find("^[%w_+.-]+$"), "library", name))
  end
  for _, name in ipairs(check.keys(request.environment or {})) do
    add_variable(tostring(name), request.environment[name])
  end
  if request.threads then
    add_variable("OMP_NUM_THREADS", request.threads)
  end
  core.build(requests.compiler, requests.flags, requests.libraries, requests.environment)
end

function api.measure(request)
  check.fields(request, { pattern = "string", best = "string" }, "whet.measure")
  if not request.pattern or (request.best ~= "lowest" and request.best ~= "highest") then
    check.fail('whet.measure needs a pattern, and best = "lowest" or "highest"')
  end
  core.measure(request.pattern, request.best == "highest")
end

return { api = api }
