-- The routine around a kernel's statements, in Fortran's fixed and free forms.
local dice = require("dice")
local disguise = require("disguise")
local printers = require("print_fortran")
local shell = require("shell")
local values = require("values")
local Writer = require("writer")

local ARGUMENTS = "n, m, p, ld, a, b, c, x, y, z, u, v, w, out"
-- Old code passes one array as two arguments.
local TWICE, ALIASES = "if (p == 1) then\ncall %s(%s)\nreturn\nend if\n", { b = "a", y = "x(2)" }

-- The extents of a, b, c, x and y. With a `caller`, of data/callers.F90, they are deferred.
local old_storages = {
  { side = "32", last = "32" }, { side = "ld", last = "ld" }, { side = "ld", last = "*" },
}
local new_storages = {
  { caller = "with_shapes", attribute = "", takes_bounds = true },
  { caller = "with_shapes", attribute = ", target", takes_bounds = true },
  { caller = "with_pointers", attribute = ", pointer" },
  { caller = "with_allocatables", attribute = ", allocatable" },
  { side = "ld", last = "ld" },
  { side = "32", last = "32", has_components = true },
}

-- Scalars: the name, the type, and the first value.
local scalars = {
  { "i", "integer", "41" }, { "j", "integer", "42" }, { "k", "integer", "43" },
  { "l", "integer", "44" }, { "h", "integer", "45" }, { "k0", "integer", "7" },
  { "two", "integer", "2" }, { "limit", "integer", "n" }, { "place", "integer", "0" },
  { "stride", "integer", "1 + p / 2" }, { "spare", "integer", "0" },
  { "narrow", "integer(2)", "1" }, { "f", "real", "0.1" }, { "turned", "complex(8)", "0" },
  { "s", "REAL", "0.3d0" }, { "t", "REAL", "-0.2d0" }, { "gain", "REAL", "0.6d0 + 0.1d0 * p" },
  { "r1", "REAL", "1" }, { "r2", "REAL", "2" }, { "r3", "REAL", "3" },
}

-- Other variables: a pattern of names, their declaration, their start, and what shows their values.
local variables = {
  { "work", "REAL work(BOUNDS)", "work = 0" },
  { "grid", "REAL grid(16, 16)", "call fill(grid, 256)", "call keep(w, 1, grid, 256)" },
  { "q", "complex(8) q(0:32)", "q = (0.5d0, -0.25d0)\nq(1:n) = cmplx(x(1:n), y(1:n), 8)",
    "call keep(w, 2, transfer(q, [1d0]), 66)" },
  { "pairs", "type(pair) pairs(0:32)", "pairs = pair(0.5d0, 2)\npairs(1:n)%other = x(1:n)",
    "call keep(w, 3, transfer(pairs, [1d0]), 66)" },
  { "aimed", "REAL, target :: held(0:33)\nREAL, pointer :: aimed(:)",
    "call fill(held, 34)\naimed(0:) => held(mod(p, 2):)", "call keep(w, 4, held, 34)" },
  { "maybe", "REAL, allocatable :: maybe(:)", "if (p > 1) allocate(maybe(p + 2), source=0.5d0)" },
  { "o[nt]h?er?", "REAL, allocatable :: one(:), other(:), grown(:)",
    "allocate(one(n), other(p / 3 + 1:n + p / 3))\ncall fill(one, n)\ncall fill(other, n)",
    "call keep(w, 5, one, n)\ncall keep(w, 6, other, n)" },
  { "g", "type(grids) g", "g%a = a\ng%b = b\ng%c = c", "a = g%a\nb = g%b\nc = g%c" },
  { "shared_%a+", "", "shared_sum = 1", "out(12) = shared_sum" },
  { "far_%a+", "", "far_total = 0", "out(11) = far_total" },
}

-- Procedures that reach the kernel's variables by host association.
local contained = {
  { "bump", "subroutine bump\n  t = t * 0.5d0 + 1\nend subroutine" },
  { "peek", "function peek()\n  real(8) peek\n  peek = t + place\nend function" },
  { "report", "subroutine report\n  real sized(1 + iand(place + k0, 7))\n"
    .. "  out(14) = size(sized) + s + r1\nend subroutine" },
}

local function arguments(kernel, is_in_module)
  local storage, out = kernel.storage, Writer.new()
  local function bounds(extent)
    return kernel.base == 0 and "0:" .. (extent == "*" and "*" or values.plus(extent, -1)) or extent
  end
  local deferred = storage.takes_bounds and kernel.base .. ":" or ":"
  local extents = {
    S = storage.caller and deferred or bounds(storage.side),
    L = storage.caller and deferred or bounds(storage.last),
    V = bounds(storage.last or "32"),
    C = bounds("18"),
    I = is_in_module and ", intent(in) ::" or "",
    O = is_in_module and ", intent(inout) ::" or "",
    A = storage.attribute or "",
  }
  for _, declaration in ipairs({
    "integer$I n, m, p, ld",
    "integer$O u($V), v($V)",
    "REAL$A$O a($S, $L), b($S, $L), c($S, $L), x($L), y($L)",
    "REAL$O w($C, $C, $C), out(16)",
    "real$O z($V)",
  }) do
    out:line("%s", (declaration:gsub("%$(%u)", extents)))
  end
  return out:text()
end

local function joined(list, index)
  local text = ""
  for _, item in ipairs(list) do
    text = text .. (item[index] and item[index] .. "\n" or "")
  end
  return text
end

-- The texts of a routine: statements, results, procedures, scalars, variables and starts.
local function parts_of(kernel, is_fixed)
  local body, results = Writer.new(kernel), Writer.new()
  body.is_fixed = is_fixed
  body:block(kernel.body, printers)
  for i, name in ipairs(kernel.results) do
    results:line("out(%d) = %s", i, name)
  end
  local parts = { statements = body:text(), scalars = "", starts = "" }
  if kernel.storage.has_components then
    parts.statements = parts.statements:gsub("%f[%w_]([abc])%(", "g%%%1(")
  end
  parts.procedures = joined(Writer.mentioned(parts.statements, contained), 2)
  local text = parts.statements .. results:text() .. parts.procedures
  for _, scalar in ipairs(Writer.mentioned(text, scalars)) do
    parts.scalars = ("%s%s %s\n"):format(parts.scalars, scalar[2], scalar[1])
    parts.starts = ("%s%s = %s\n"):format(parts.starts, scalar[1], scalar[3])
  end
  local used = Writer.mentioned(text:gsub("%%%a+", ""), variables)
  parts.variables, parts.starts = joined(used, 2), parts.starts .. joined(used, 3)
  parts.results = results:text() .. joined(used, 4)
  return parts
end

local function target(kernel)
  return kernel.frame == "external" and kernel.name or kernel.name .. "_body"
end

-- Each frame returns the text up to the statements, from there on, and what follows the routine.
local frames = {}

function frames.external(kernel, parts)
  local head = ("subroutine %s(%s)\n"):format(kernel.name, ARGUMENTS) .. parts.uses
    .. parts.arguments .. parts.scalars .. parts.variables .. parts.starts
  local contains = parts.procedures ~= "" and "contains\n" .. parts.procedures or ""
  return head, parts.statements .. parts.results .. contains .. "end\n", ""
end

function frames.internal(kernel, parts)
  local name = target(kernel)
  parts.procedures = ("subroutine %s\n%send subroutine\n"):format(name, parts.statements)
    .. parts.procedures
  parts.statements = "call " .. name .. "\n"
  return frames.external(kernel, parts)
end

function frames.module(kernel, parts)
  local name, module, storage = target(kernel), kernel.name .. "_module", kernel.storage
  local shared = kernel.exposes_scalars and parts.scalars or ""
  local is_pure = kernel.wants_pure and shared .. parts.procedures == ""
    and not (parts.statements:find("!$", 1, true) or parts.starts:find("[dr]_[st][uo]"))
  local head = ("module %s\n%s%scontains\n"):format(module, parts.uses, shared)
    .. ("%ssubroutine %s(%s)\n"):format(is_pure and "pure " or "", name, ARGUMENTS)
    .. parts.arguments .. (shared == "" and parts.scalars or "") .. parts.variables .. parts.starts
  local contains = parts.procedures ~= "" and "contains\n" .. parts.procedures or ""
  local call = storage.caller and ("%s(%s, %d, "):format(storage.caller, name, kernel.base)
  local entry = ("subroutine %s(%s)\n"):format(kernel.name, ARGUMENTS)
    .. ("use %s, only: %s\n"):format(module, name)
    .. "integer n, m, p, ld, u(*), v(*)\nreal z(*)\n"
    .. "real(8) a(*), b(*), c(*), x(*), y(*), w(*), out(*)\n"
    .. (kernel.gets_one_twice and TWICE:format(name, (ARGUMENTS:gsub("[by]", ALIASES))) or "")
    .. ("call %s%s)\nend\n"):format(call or name .. "(", ARGUMENTS)
  local body = parts.statements .. parts.results .. contains .. "end subroutine\nend module\n"
  return head, body, entry
end

-- One statement as lines of at most 72 columns, which are broken at spaces.
local function lay_out(line, is_fixed)
  local indent, label, text = line:match("^( *)(%d*) *(.*)")
  if text:find("^[#!]") then
    return text .. "\n"
  end
  local result, start = "", (is_fixed and "%-6s" or "%-4s"):format(label) .. indent
  while #start + #text > 70 do
    local piece = text:sub(1, 70 - #start):match("^(.*) ")
    result = result .. start .. piece .. (is_fixed and "\n" or " &\n")
    start, text = (is_fixed and "     &" or "      ") .. indent, text:sub(#piece + 2)
  end
  return result .. start .. text .. "\n"
end

local function routine(kernel)
  local is_fixed = kernel.language.dialect == "fixed"
  local parts = parts_of(kernel, is_fixed)
  parts.arguments = arguments(kernel, kernel.frame == "module")
  parts.variables = parts.variables:gsub("BOUNDS", kernel.base == 0 and "0:31" or "32")
    .. (is_fixed and "REAL blend, damp\n" or "")
  parts.uses = (is_fixed and "" or "use kit\nuse far\n")
    .. (kernel.is_implicit and "implicit double precision (a-h, o-z)\n" or "implicit none\n")
  local head, body, entry = frames[kernel.frame](kernel, parts)
  local text = disguise.apply(kernel, head, body)
  if kernel.is_implicit and not (kernel.frame == "module" and kernel.exposes_scalars) then
    text = text:gsub("%f[^\n]integer [i-n][%w_]*\n", ""):gsub("%f[^\n]REAL [a-ho-z][%w_]*\n", "")
  end
  text = text:gsub("REAL", kernel.names_types and "real(wp)" or "double precision") .. entry
  return (text:gsub("([^\n]*)\n", function(line)
    return line:find("%S") and lay_out(line, is_fixed) or ""
  end))
end

local function choose_frame(kernel, theme)
  kernel.frame = kernel.language.dialect == "fixed" and "external"
    or frames[theme.frame] and theme.frame
    or dice.weighted({ 2, "external", 2, "internal", 6, "module" })
  kernel.storage = dice.pick(kernel.frame == "module" and new_storages or old_storages)
  kernel.is_implicit = dice.chance(kernel.frame == "module" and 10 or 50)
  kernel.gets_one_twice = kernel.frame == "module" and not kernel.storage.caller
    and not kernel.language.is_optimized and dice.chance(40)
  kernel.wants_pure = dice.chance(50)
end

-- A language for one program, from its dialect: fixed or free.
return function(dialect)
  local extension = dialect == "fixed" and ".f" or ".F90"
  return {
    name = "fortran",
    dialect = dialect,
    is_fortran = true,
    extension = extension,
    comment = "!",
    prelude = shell.read(shell.data("prelude" .. extension)),
    choose_frame = choose_frame,
    routine = routine,
    target = target,
    symbol = function(kernel)
      return kernel.name .. "_"
    end,
  }
end
