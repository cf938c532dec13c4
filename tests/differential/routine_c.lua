-- The routine around a kernel's statements, in C and in C++.
local dice = require("dice")
local disguise = require("disguise")
local printers = require("print_c")
local shell = require("shell")
local Writer = require("writer")

-- How a matrix is declared and how its element is written, from its name, row and column. `vector`
-- declares the other arrays, and in C++ `pass_matrix` and `pass_vector` make arguments of pointers.
local NESTED, FLAT = "%s[%s][%s]", "%s[(%s) * ld + (%s)]"
local flat = { matrix = "double *%s", element = FLAT }
local macro = { matrix = "double *%s", element = "AT(%s, %s, %s)" }
local global = { matrix = "double *%s", element = "g%s[%s][%s]", suffix = "_apart" }

local storages = {
  c = {
    4, { matrix = "double %s[SIDE][SIDE]", element = NESTED },
    3, { matrix = "double %s[ld][ld]", element = NESTED },
    3, { matrix = "double %s[restrict SIDE][SIDE]", element = NESTED, vector = "%s *restrict %s",
      suffix = "_apart" },
    3, flat, 2, macro, 3, global,
    2, { matrix = "double *%s", element = "%s[(%s) * n + (%s)]" },
    2, { matrix = "double **%s", element = NESTED, suffix = "_rows" },
    1, { matrix = "double *%s", element = "g->%s[(%s) * g->ld + (%s)]" },
  },
  cpp = {
    2, flat, 1, macro, 1, global,
    5, { matrix = "Rows &%s", element = NESTED, pass_matrix = "pool.rows(%s)", suffix = "_whole",
      vector = "std::vector<%s> &%s", pass_vector = "pool.vector(%.0s%s)" },
    3, { matrix = "Square &%s", element = NESTED, pass_matrix = "*(Square *)%s", suffix = "_whole",
      vector = "std::array<%s, 32> &%s", pass_vector = "*(std::array<%s, 32> *)%s" },
    3, { matrix = "const Matrix &%s", element = "%s(%s, %s)", pass_matrix = "Matrix(%s, ld)" },
    2, { matrix = "double (&%s)[32][32]", element = NESTED, pass_matrix = "*(double (*)[32][32])%s",
      vector = "%s (&%s)[32]", pass_vector = "*(%s (*)[32])%s", suffix = "_whole" },
  },
}

-- Variables: a pattern of names, their declaration, and what shows their values at the end.
local variables = {
  { "[st]", "double s = 0.3, t = -0.2;" },
  { "f", "float f = 0.1f;" },
  { "r%d", "double r1 = 1, r2 = 2, r3 = 3;" },
  { "k0", "int k0 = 7;" },
  { "narrow", "signed char narrow = 1;" },
  { "count", "count = 7;" },
  { "two", "int two = 2;" },
  { "limit", "int limit = n;" },
  { "place", "int place = 0;" },
  { "stride", "int stride = 1 + p / 2;" },
  { "gain", "double gain = 0.6 + 0.1 * p;" },
  { "work", "double work[SIDE] = {0};" },
  { "g", "struct grids all = {ld, a, b, c}, *g = &all;" },
  { "g[abc]", "memcpy(ga, a, sizeof ga), memcpy(gb, b, sizeof gb), memcpy(gc, c, sizeof gc);",
    "memcpy(a, ga, sizeof ga), memcpy(b, gb, sizeof gb), memcpy(c, gc, sizeof gc);" },
  { "total", "total[0] = 1e8, total[1] = total[2] = total[3] = 0;", "far_keep(w, 1, total, 4);" },
  { "note", "total[1] = 0;" },
  { "far_add", "far_total = 0;", "out[11] = far_total;" },
  { "far_read", "double watched = 0;\n  far_total = 0, far_watched = &watched;" },
  { "grid", "double grid[16][16] = {{0}};", "far_keep(w, 2, grid, 256);" },
  { "points", "struct point points[SIDE] = {{1, 2, 3}, {4, 5, 6}};",
    "out[10] = points[2].along + points[3].across + points[4].hits + points[n].along;" },
  { "q", "double _Complex q[SIDE];\n  far_fill(q, 64);", "far_keep(w, 3, q, 64);" },
  { "pairs", "Pair pairs[SIDE];\n  far_fill(pairs, 64);", "far_keep(w, 3, pairs, 64);" },
  { "buffer", "Buffer buffer;", "far_keep(w, 4, buffer.small, SIDE);" },
  { "tally", "Tally tally(out[14]);" },
  { "exact", "std::vector<double> &exact = exact_vector(n);", "far_keep(w, 5, exact.data(), n);" },
  { "lower", "Rows &lower = lower_triangle(n);", "keep_rows(w, 6, lower);" },
}

local vectors = {
  { "double", "x" }, { "double", "y" }, { "float", "z" }, { "int", "u" }, { "int", "v" },
}

-- The parameters' declarations, or in their place the arguments, by the forms for the two ranks.
local function listed(matrix, vector, others)
  local list = { others[1], others[2], others[3], others[4] }
  for _, name in ipairs({ "a", "b", "c" }) do
    table.insert(list, matrix:format(name))
  end
  for _, array in ipairs(vectors) do
    table.insert(list, vector:format(array[1], array[2]))
  end
  return table.move(others, 5, 6, #list + 1, list)
end

local function parameters(storage, separator)
  local others = { "int n", "int m", "int p", "int ld", "double (*w)[18][18]", "double *out" }
  if storage.suffix == "_apart" and storage.vector then
    others[5], others[6] = "double (*restrict w)[18][18]", "double *restrict out"
  end
  return table.concat(listed(storage.matrix, storage.vector or "%s *%s", others), separator)
end

local function arguments(storage)
  local others = { "n", "m", "p", "ld", "w", "out" }
  local matrix, vector = storage.pass_matrix or "%s", storage.pass_vector or "%.0s%s"
  return table.concat(listed(matrix, vector, others), ", ")
end

-- The text before and after the statements. NAME is the routine that passes are aimed at, ENTRY the
-- one that compare.c calls.
local ENTER = '}\nextern "C" void ENTRY(POINTERS)\n{\n  POOL'
local frames = {
  routine = { "void NAME(PARAMETERS)\n{\n", "}\n" },
  main = {
    "static struct { MEMBERS; } given;\nint main(void)\n{\nTAKEN",
    "  return 0;\n}\nvoid ENTRY(POINTERS)\n{\n  given = (__typeof__(given)){ARGUMENTS};\n"
      .. "  main();\n}\n",
  },
  namespace = {
    "namespace SPACE {\nHIDINGvoid NAME(PARAMETERS)\n{\n",
    "}\n" .. ENTER .. "SPACE::NAME(ARGUMENTS);\n}\n",
  },
  method = {
    "namespace SPACE {\nstruct Solver {\nHIDINGMEMBERS;\nvoid NAME()\n{\n",
    "}\n};\n" .. ENTER .. "SPACE::Solver{ARGUMENTS}.NAME();\n}\n",
  },
  -- Most passes refuse a loop whose bounds are members.
  sized_method = {
    "namespace SPACE {\nstruct Solver {\nHIDINGMEMBERS;\n"
      .. "void NAME(int n, int m, int p, int ld)\n{\n",
    "}\n};\n" .. ENTER .. "SPACE::Solver{ARGUMENTS}.NAME(n, m, p, ld);\n}\n",
  },
  template = {
    "namespace SPACE {\nHIDINGtemplate <class T, class Later> void NAME(PARAMETERS)\n{\n",
    "}\nstruct Declared {};\n" .. ENTER .. "SPACE::NAME<double, LATER>(ARGUMENTS);\n}\n",
  },
}

local function entry(kernel)
  return kernel.name .. (kernel.storage.suffix or "")
end

local function target(kernel)
  return kernel.frame == "routine" and entry(kernel)
    or kernel.frame == "main" and "main"
    or kernel.name .. "_body"
end

-- The declarations, and the statements with all that follows them.
local function inside(kernel)
  local out, head = Writer.new(kernel), Writer.new()
  out.status = kernel.frame == "main" and " 0" or ""
  out:block(kernel.body, printers)
  for i, name in ipairs(kernel.results) do
    out:line("  out[%d] = %s;", i - 1, name)
  end
  local body = out:text()
  if kernel.exposes_scalars and kernel.storage.suffix ~= "_apart" then
    -- Scalars that lie in memory, where a store to an array may reach them.
    body = body:gsub("%f[%w_]s%f[^%w_]", kernel.storage.vector and "x[0]" or "(*x)")
    body = body:gsub("%f[%w_]k0%f[^%w_]", "count")
  end
  if Writer.mentions(body, "[ijklh]") then
    head:line("  %s i = 41, j = 42, k = 43, l = 44, h = 45;", kernel.counter_type)
  end
  for _, variable in ipairs(Writer.mentioned(body, variables)) do
    head:line("  %s", variable[2])
    body = variable[3] and body .. "  " .. variable[3] .. "\n" or body
  end
  return head:text(), body
end

local function routine(kernel)
  local storage, head, body = kernel.storage, inside(kernel)
  local type = kernel.frame == "template" and "T" or kernel.names_types and "real" or "double"
  local is_hidden = kernel.hides_type and type ~= "real"
  local pointers = parameters(flat, ", ")
  local parts = {
    NAME = target(kernel),
    ENTRY = entry(kernel),
    SPACE = kernel.name .. "_space",
    PARAMETERS = parameters(storage, ", "):gsub("double", type),
    MEMBERS = parameters(storage, "; "),
    POINTERS = pointers,
    LATER = kernel.later_type,
    ARGUMENTS = arguments(storage),
    POOL = storage.pass_matrix == "pool.rows(%s)" and "Pool pool;\n  " or "",
    HIDING = is_hidden and "typedef float real;\nstatic constexpr double bias = 4;\n" or "",
    TAKEN = (pointers .. ", "):gsub("(.-(%a+)[)%[%]%d]*), ", "  %1 = given.%2;\n"),
  }
  local function filled(text)
    return (text:gsub("HIDING", parts.HIDING):gsub("POOL", parts.POOL):gsub("%u%u+", parts))
  end
  local frame = frames[kernel.frame]
  head = filled(frame[1]) .. head:gsub("double ([srgw])", type .. " %1")
  return disguise.apply(kernel, head, body) .. filled(frame[2])
end

local function choose_frame(kernel, theme)
  local language = kernel.language
  kernel.storage = dice.weighted(storages[language.dialect])
  if language.dialect == "cpp" then
    kernel.frame = dice.weighted({ 5, "namespace", 1, "method", 2, "sized_method", 3, "template" })
    kernel.hides_type = dice.chance(30)
    local declared = kernel.name .. "_space::Declared"
    kernel.later_type = dice.weighted({ 10, "int", 1, declared, 1, declared .. " *" })
  elseif theme.frame == "main" and not language.has_main then
    kernel.frame, kernel.storage, language.has_main = "main", flat, true
  else
    kernel.frame = "routine"
  end
end

-- A language for one program, from its dialect: c or cpp.
return function(dialect)
  local prelude = shell.read(shell.data("prelude.c"))
  if dialect == "cpp" then
    prelude = '#include "pool.h"\n' .. prelude .. shell.read(shell.data("prelude.cpp"))
  end
  return {
    name = dialect,
    dialect = dialect,
    extension = "." .. dialect,
    comment = "//",
    prelude = prelude,
    choose_frame = choose_frame,
    routine = routine,
    target = target,
    symbol = entry,
  }
end
