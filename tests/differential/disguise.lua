-- Wraps any kernel in names, types and macros that mislead a rewrite which goes by spelling.
--
-- disguise.draw() adds blocks to the kernel's body, and a list of changes to its text, which the
-- routine's printer makes with disguise.apply().
local dice = require("dice")
local statements = require("statements")
local Writer = require("writer")

local disguise = {}

-- What passes call their variables, and what the routines in data/ call theirs.
local made_up = {
  "invariant", "common", "i_tile", "j_tile", "i_strip", "x_value", "y_value", "c_value", "t_1",
  "x_carried", "x_old", "multiple", "ij", "i1", "row", "column", "sums", "stage", "strip", "start",
  "next", "value", "first", "low", "high", "sum", "size", "i_end", "i_found", "results", "d",
}
-- What new or inlined code may need to mean something else.
local needed = {
  c = { "min", "max", "bias", "real", "fabs", "sqrt", "malloc", "free", "size_t", "total" },
  fortran = { "min", "max", "mod", "int", "merge", "dim", "sign", "loc", "bias", "kind", "lbound" },
}
local scalars = { "s", "t", "f", "r1", "r2", "k0", "two", "limit", "place", "gain", "work" }

local blocks = {
  c = {
    { "{ float gain = 0.9f;", "}" },
    { "{ double f = 0.7;", "}" },
    { "{ double t = 0.4, bias = 2;", "out[12] += t + bias; }" },
    { "{ typedef float real;", "}" },
    { "{ typedef short real;\nenum { two = 2 };", "}" },
  },
  fortran = {
    { "block\nreal :: gain\ngain = 0.9", "end block" },
    { "block\ndouble precision :: f\nf = 0.7d0", "end block" },
    { "block\ninteger, parameter :: wp = 4", "end block" },
    { "associate (gain => t)", "end associate" },
  },
}

function disguise.draw(kernel)
  local family = kernel.is_fortran and "fortran" or "c"
  local has_macros = kernel.language.dialect ~= "fixed"
  local changes = kernel.disguise
  for _, name in ipairs(dice.shuffled(scalars)) do
    if dice.chance(60) then
      local names = dice.pick({ made_up, needed[family] })
      table.insert(changes, { kind = "rename", name = name, to = dice.pick(names) })
    end
  end
  for _ = 1, has_macros and dice.pick({ 0, 2, 12 }) or 0 do
    table.insert(changes, { kind = "define", name = dice.pick(made_up) })
  end
  if has_macros and dice.chance(40) then
    table.insert(changes, { kind = "alias", name = dice.pick({ "n", "m", "x", "y", "p" }) })
  end
  kernel.names_types = has_macros and dice.chance(70)
  if has_macros and dice.chance(60) then
    statements.surround(kernel.body, dice.pick(blocks[family]))
  end
end

local function replace(text, name, by)
  return (text:gsub("%f[%w_]" .. name .. "%f[^%w_]", by))
end

-- Takes a routine's text up to its statements, and from there on. Returns the two joined.
function disguise.apply(kernel, head, body)
  local defined, undefined = "", ""
  local function is_free(name)
    return not Writer.mentions(defined .. head .. body, name)
  end
  local function define(name, value)
    defined = ("%s#define %s %s\n"):format(defined, name, value)
    undefined = ("%s#undef %s\n"):format(undefined, name)
  end
  for _, change in ipairs(kernel.disguise) do
    if change.kind == "rename" and is_free(change.to) then
      head, body = replace(head, change.name, change.to), replace(body, change.name, change.to)
    elseif change.kind == "define" and is_free(change.name) then
      define(change.name, "1")
    elseif change.kind == "alias" then
      local macro = "THE_" .. change.name:upper()
      define(macro, change.name)
      body = replace(body, change.name, macro)
    end
  end
  return defined .. head .. body .. undefined
end

return disguise
