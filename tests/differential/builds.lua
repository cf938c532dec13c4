-- The ways in which a program is built. A build is { compiler, flags, checks, whet_flags, ... }:
-- `flags` decide what the program means, and `checks` are for the rewritten version.
local dice = require("dice")
local shell = require("shell")

local builds = {}

-- The vectorizer takes `omp simd` at its word. gcc 12's block vectorizer can drop the rounding of a
-- double that passes through a float.
local OPTIMIZE = "-O2 -fno-tree-slp-vectorize"
local ASAN, UBSAN = "-fsanitize=address", "-fsanitize=undefined -fsanitize-undefined-trap-on-error"
local ASSERTIONS = "-D_GLIBCXX_ASSERTIONS"

local kinds = {
  c = {
    7, { "gcc", "" }, 4, { "gcc", ASAN }, 2, { "gcc", UBSAN }, 2, { "gcc", OPTIMIZE },
    3, { "clang", "" }, 1, { "clang", UBSAN }, 1, { "clang", "-O2" },
  },
  cpp = {
    9, { "g++", ASSERTIONS }, 2, { "g++", ASAN }, 1, { "g++", UBSAN }, 2, { "g++", OPTIMIZE },
    4, { "clang++", ASSERTIONS }, 1, { "clang++", UBSAN }, 1, { "clang++", "-O2" },
  },
  fortran = {
    9, { "gfortran", "" }, 6, { "gfortran", "-fcheck=all" }, 2, { "gfortran", UBSAN },
    3, { "gfortran", OPTIMIZE },
  },
}

local function configuration(openmp)
  local macros = (dice.chance(50) and " -DEXTRA" or "") .. (dice.chance(50) and " -DNDEBUG" or "")
  return openmp .. macros
end

-- whet is told one configuration, and the program is built in another.
function builds.draw(language)
  local compiler, checks = table.unpack(dice.weighted(kinds[language.name]))
  -- threads.c stands in for gcc's OpenMP library only.
  local openmp = compiler:find("clang") and "-fopenmp-simd"
    or dice.weighted({ 8, "-fopenmp", 1, "-fopenmp-simd", 1, "" })
  local standard = language.name == "cpp" and "-std=c++17 " or ""
  -- An optimizer relies on Fortran's rule that arguments do not overlap.
  language.is_optimized = checks == OPTIMIZE
  -- Unless it is told the level, whet has Fortran that calls sin compiled at -O3, to see the calls.
  local level = not language.is_fortran and "" or language.is_optimized and " -O2" or " -O0"
  return {
    compiler = compiler,
    checks = checks,
    flags = standard .. configuration(openmp),
    whet_flags = standard .. configuration(dice.pick({ "-fopenmp", "" })) .. level,
    comparer = checks == ASAN and "checked" or "plain",
  }
end

local COMPARER = "gcc -O1 -D_GNU_SOURCE -rdynamic HERE/compare.c HERE/threads.c -lm -ldl"
local tools = {
  plain = COMPARER,
  checked = COMPARER:gsub("O1", "O0 " .. ASAN),
  ["far.o"] = "gcc -c -fPIC HERE/data/far.c",
  ["pool.o"] = "g++ -c -fPIC HERE/data/pool.cpp",
  ["far_module.o"] = "gfortran -c -fPIC HERE/data/far.f90",
  ["callers.o"] = "gfortran -c -fPIC -ffree-line-length-none HERE/data/callers.F90",
}
local objects = {
  c = { "far.o" }, cpp = { "far.o", "pool.o" }, free = { "far_module.o", "callers.o" }, fixed = {},
}

-- Builds a tool in the folder, unless it is there.
function builds.tool(folder, name)
  local command = tools[name]:gsub("HERE", { HERE = shell.quote(shell.here) })
  shell.must(folder, "test -e %s || %s -o %s", name, command, name)
  return name
end

-- What whet is told of the program.
function builds.whet_options(setting)
  local other = ({ c = "far.c", cpp = "far.c", free = "far.f90" })[setting.language.dialect]
  local flags = setting.build.whet_flags .. " -I" .. shell.quote(shell.data(""))
  return "--flags " .. shell.quote(flags)
    .. (other and " --with " .. shell.quote(shell.data(other)) or "")
end

-- The command that compiles a source to NAME.so.
function builds.command(setting, source, name, checks)
  local build, linked = setting.build, {}
  for i, object in ipairs(objects[setting.language.dialect]) do
    linked[i] = builds.tool(setting.folder, object)
  end
  local form = "%s -pipe -shared -fPIC -Wl,-Bsymbolic -ffp-contract=off -w -I%s %s %s %s %s -lm"
  return form:format(build.compiler, shell.quote(shell.data("")), build.flags, checks, source,
    table.concat(linked, " ")) .. " -o " .. name .. ".so"
end

return builds
