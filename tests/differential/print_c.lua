-- Kernels as C.
local Writer = require("writer")
local plus = require("values").plus

local prelude = [[
#include <stddef.h>

double fabs(double), sqrt(double);
void *memcpy(void *, const void *, size_t);

#define SIDE 32
#define AT(array, row, column) array[(row) * ld + (column)]
#define HALF(value) (0.5 * (value))
#define min(p, q) ((p) < (q) ? (p) : (q))
#define max(p, q) ((p) > (q) ? (p) : (q))

struct grids { int ld; double *a, *b, *c; };
int count;
static double ga[SIDE][SIDE], gb[SIDE][SIDE], gc[SIDE][SIDE];

static double blend(double first, double second) { return 0.75 * first + 0.25 * second; }
static double damp(double value, double t)
{
  value *= 0.5;
  if (value > t) value = t;
  return value + t;
}
static void tick(double *clock, double *cell) { *clock += 1; *cell = *cell * 0.5 + *clock; }
]]

-- How a matrix is declared and how its element is written, from its name, row and column.
local storages = {
  fixed = { "double %s[SIDE][SIDE]", "%s[%s][%s]" },
  vla = { "double %s[ld][ld]", "%s[%s][%s]" },
  restrict = { "double %s[restrict SIDE][SIDE]", "%s[%s][%s]", suffix = "_apart" },
  flat = { "double *%s", "%s[(%s) * ld + (%s)]" },
  macro = { "double *%s", "AT(%s, %s, %s)" },
  spilling = { "double *%s", "%s[(%s) * n + (%s)]" },
  rows = { "double **%s", "%s[%s][%s]", suffix = "_rows" },
  struct = { "double *%s", "g->%s[(%s) * g->ld + (%s)]" },
  global = { "double *%s", "g%s[%s][%s]", suffix = "_apart" },
}

local forms = {
  abs = "fabs(%s)",
  negate = "(-(%s))",
  half = "HALF(%s)",
  root = "sqrt(fabs(%s))",
  blend = "blend(%s, %s)",
  damp = "damp(%s, %s)",
  choice = "(%s ? %s : %s)",
  parentheses = "(%s)",
}

local function expression(kernel, node)
  local parts = {}
  for i, operand in ipairs(node) do
    parts[i] = expression(kernel, operand)
  end
  if node.kind == "op" then
    return Writer.infix(node, parts[1], node.text, parts[2])
  elseif node.kind == "gather" then
    return ("%s[%s & 15]"):format(node.text, parts[1])
  elseif node.kind == "element" and #node.subscripts == 2 then
    local text = storages[kernel.storage][2]:format(node.text, table.unpack(node.subscripts))
    return (text:gsub("%((%w+)%)", "%1"))
  elseif node.kind == "element" then
    return ("%s[%s]"):format(node.text, table.concat(node.subscripts, "]["))
  elseif #parts > 0 then
    return forms[node.text or node.kind]:format(table.unpack(parts))
  end
  return node.text
end

-- An unsigned counter must never be compared with a negative bound.
local function upward_test(range, is_unsigned)
  local size, offset = range.last[1], range.last[2]
  if offset >= 0 and range.spelling % 2 == 0 then
    return ("%s <= %s"):format(range.name, plus(size, offset))
  elseif offset < -1 and (is_unsigned or range.spelling % 10 == 0) then
    return ("%s < %s"):format(plus(range.name, -offset - 1), size)
  end
  local is_exact = range.first == "0" and offset == -1 and range.step == 1 and size ~= "limit"
  local relation = is_exact and range.spelling % 10 == 1 and "!=" or "<"
  return ("%s %s %s"):format(range.name, relation, plus(size, offset + 1))
end

-- The first value, the test and the step.
local function header(kernel, range)
  local name, size, offset = range.name, range.last[1], range.last[2]
  local is_unsigned = kernel.counter_type == "unsigned" or kernel.counter_type == "size_t"
  local function step(sign)
    if range.step > 1 then
      return ("%s %s= %d"):format(name, sign, range.step)
    end
    return range.spelling % 3 == 0 and sign:rep(2) .. name or name .. sign:rep(2)
  end
  if range.is_downward and not is_unsigned then
    return plus(size, offset), name .. " >= " .. range.first, step("-")
  elseif range.is_downward and offset >= -1 and range.step == 1 then
    if range.spelling % 2 == 0 or range.least < 1 then
      return plus(size, offset + 1), name .. "-- > " .. range.first, ""
    elseif offset >= 0 then
      return plus(size, offset), name .. " >= " .. range.first, step("-")
    end
  end
  return range.first, upward_test(range, is_unsigned), step("+")
end

local printers = {}

function printers.assign(out, statement)
  out:line(
    "%s%s %s= %s;",
    statement.declares and "double " or "",
    expression(out.kernel, statement.target),
    statement.compound or "",
    expression(out.kernel, statement.value)
  )
end

function printers.call(out, statement)
  out:line("tick(&out[15], &%s);", expression(out.kernel, statement.target))
end

for _, jump in ipairs({ "break", "continue", "return" }) do
  printers[jump] = function(out)
    out:line("%s; /* leave early */", jump)
  end
end

-- A statement's head and body, with braces where they are needed and for some loops besides.
local function controlled(out, head, body, wants_braces)
  local has_braces = wants_braces or #body ~= 1 or body[1].declares or body[1].kind == "if"
    or body[1].range and body[1].range.form
  out:line("%s%s", head, has_braces and " {" or "")
  out:block(body, printers)
  if has_braces then
    out:line("}")
  end
end

printers["if"] = function(out, statement)
  local head = ("if (%s)"):format(expression(out.kernel, statement.condition))
  controlled(out, head, statement.body, statement.otherwise)
  if statement.otherwise then
    controlled(out, "else", statement.otherwise)
  end
end

function printers.loop(out, loop)
  local kernel, range = out.kernel, loop.range
  local first, test, step = header(kernel, range)
  if not range.form then
    local type = kernel.declares_inside and kernel.counter_type .. " " or ""
    local head = ("for (%s%s = %s; %s; %s)"):format(type, range.name, first, test, step)
    return controlled(out, head, loop.body, range.spelling > 70)
  end
  out:line("%s = %s;", range.name, first)
  out:line("%s (%s) {", range.form == "goto" and "again" .. loop.label .. ": if" or "while", test)
  out:block(loop.body, printers)
  out:line("  %s;", step)
  if range.form == "goto" then
    out:line("  goto again%d;", loop.label)
  end
  out:line("}")
end

local function print_results(out, kernel)
  if kernel.storage == "global" then
    out:line("  memcpy(a, ga, sizeof ga), memcpy(b, gb, sizeof gb), memcpy(c, gc, sizeof gc);")
  end
  for i, name in ipairs(kernel.results) do
    out:line("  out[%d] = %s;", i - 1, name)
  end
end

local function routine_name(kernel)
  return kernel.name .. (storages[kernel.storage].suffix or "")
end

local function routine(kernel)
  local out = Writer.new(kernel)
  out:block(kernel.body, printers)
  print_results(out, kernel)
  local body, head = table.concat(out.lines, "\n"), Writer.new()
  if kernel.exposes_scalars and kernel.storage ~= "restrict" then
    -- Scalars that lie in memory, where a store to an array may reach them.
    body = body:gsub("%f[%w_]s%f[^%w_]", "(*x)"):gsub("%f[%w_]k0%f[^%w_]", "count")
  end
  local matrix = storages[kernel.storage][1]
  local pointer = kernel.storage == "restrict" and "*restrict " or "*"
  head:line("void %s(int n, int m, int p, int ld, %s, %s, %s,", routine_name(kernel),
    matrix:format("a"), matrix:format("b"), matrix:format("c"))
  head:line("    %s)\n{", (("double *x, double *y, float *z, int *u, int *v, double (*w)[18][18], "
    .. "double *out"):gsub("%*", pointer)))
  for _, declaration in ipairs({
    { "[ijklh]", kernel.counter_type .. " i = 41, j = 42, k = 43, l = 44, h = 45;" },
    { "[stf]", "double s = 0.3, t = -0.2; float f = 0.1f;" },
    { "r%d", "double r1 = 1, r2 = 2, r3 = 3;" },
    { "k0", "int k0 = 7;" },
    { "narrow", "signed char narrow = 1;" },
    { "count", "count = 7;" },
    { "two", "int two = 2;" },
    { "limit", "int limit = n;" },
    { "place", "int place = 0;" },
    { "gain", "double gain = 0.6 + 0.1 * p;" },
    { "work", "double work[SIDE] = {0};" },
    { "g", "struct grids all = {ld, a, b, c}, *g = &all;" },
    { "ga", "memcpy(ga, a, sizeof ga), memcpy(gb, b, sizeof gb), memcpy(gc, c, sizeof gc);" },
  }) do
    if Writer.mentions(body, declaration[1]) then
      head:line("  %s", declaration[2])
    end
  end
  return table.concat(head.lines, "\n") .. "\n" .. body .. "\n}\n"
end

return {
  extension = ".c",
  compiler = "gcc",
  checks = "-fsanitize=address",
  prelude = prelude,
  routine = routine,
  routine_name = routine_name,
  symbol_suffix = "",
}
