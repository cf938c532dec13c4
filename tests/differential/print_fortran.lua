-- Kernels as Fortran, in free form and in fixed form with labelled DO loops.
local Writer = require("writer")
local values = require("values")

local prelude = [[
      double precision function blend(first, second)
      double precision first, second
      blend = 0.75d0 * first + 0.25d0 * second
      end

      double precision function damp(value, t)
      double precision value, t
      damp = value * 0.5d0
      if (damp .gt. t) damp = t
      damp = damp + t
      end

      subroutine tick(clock, cell)
      double precision clock, cell
      clock = clock + 1
      cell = cell * 0.5d0 + clock
      end
]]

local forms = {
  abs = "abs(%s)",
  negate = "(-(%s))",
  half = "(0.5 * (%s))",
  root = "sqrt(abs(dble(%s)))",
  blend = "blend(dble(%s), dble(%s))",
  damp = "damp(dble(%s), dble(%s))",
  parentheses = "(%s)",
}
local operators = { ["&&"] = ".and.", ["||"] = ".or.", ["!="] = "/=" }

local function expression(node, is_integer)
  local parts = {}
  for i, operand in ipairs(node) do
    parts[i] = expression(operand)
  end
  if node.kind == "op" and node.text == "%" then
    return ("mod(%s, %s)"):format(parts[1], parts[2])
  elseif node.kind == "op" then
    return Writer.infix(node, parts[1], operators[node.text] or node.text, parts[2])
  elseif node.kind == "choice" then
    local form = is_integer and "merge(%s, %s, %s)" or "merge(dble(%s), dble(%s), %s)"
    return form:format(parts[2], parts[3], parts[1])
  elseif node.kind == "gather" then
    return ("%s(iand(%s, 15) + 1)"):format(node.text, parts[1])
  elseif node.kind == "element" then
    return ("%s(%s)"):format(node.text, table.concat(node.subscripts, ", "))
  elseif #parts > 0 then
    return forms[node.text or node.kind]:format(table.unpack(parts))
  end
  return node.kind == "real" and node.text .. "d0" or node.text
end

local printers = {}

function printers.assign(out, statement)
  local target, value = statement.target, statement.value
  value = statement.compound and values.op(statement.compound, target, value) or value
  out:line("%s = %s", expression(target), expression(value, target.text == "k0"))
end

function printers.call(out, statement)
  out:line("call tick(out(16), %s)", expression(statement.target))
end

for jump, text in pairs({ ["break"] = "exit", continue = "cycle", ["return"] = "return" }) do
  printers[jump] = function(out)
    out:line(text)
  end
end

printers["if"] = function(out, statement)
  local condition, body = expression(statement.condition), statement.body
  if #body == 1 and not body[1].body and not statement.otherwise then
    printers[body[1].kind](out, body[1])
    return out:line("if (%s) %s", condition, table.remove(out.lines):match("%S.*"))
  end
  out:line("if (%s) then", condition)
  out:block(body, printers)
  if statement.otherwise then
    out:line("else")
    out:block(statement.otherwise, printers)
  end
  out:line("end if")
end

local function print_uncounted(out, loop, last)
  local range = loop.range
  local is_goto = range.form == "goto"
  out:line("%s = %s", range.name, range.first)
  if is_goto then
    out:line("%d if (%s > %s) goto %d", loop.label, range.name, last, loop.label + 1)
  else
    out:line("do while (%s <= %s)", range.name, last)
  end
  out:block(loop.body, printers)
  out:line("  %s = %s + %d", range.name, range.name, range.step)
  if is_goto then
    out:line("goto %d", loop.label)
    out:line("%d continue", loop.label + 1)
  else
    out:line("end do")
  end
end

function printers.loop(out, loop)
  local range = loop.range
  local first, last, step = range.first, values.plus(range.last[1], range.last[2]), range.step
  if range.form then
    return print_uncounted(out, loop, last)
  elseif range.is_downward then
    first, last, step = last, first, -step
  end
  local label = out.is_fixed and range.spelling <= 70 and loop.label .. " "
  step = step ~= 1 and ", " .. step or ""
  out:line("do %s%s = %s, %s%s", label or "", range.name, first, last, step)
  out:block(loop.body, printers)
  out:line(label and label .. "continue" or "end do")
end

local function declarations(out, kernel)
  local side = ({ fixed = "32", adjustable = "ld", assumed = "ld" })[kernel.storage]
  local function bounds(extent)
    return kernel.base == 0 and "0:" .. (extent == "*" and "*" or values.plus(extent, -1)) or extent
  end
  local last = bounds(kernel.storage == "assumed" and "*" or side)
  out:line("subroutine %s(n, m, p, ld, a, b, c, x, y, z, u, v, w, out)", kernel.name)
  out:line("  implicit none")
  for _, declaration in ipairs({
    "integer n, m, p, ld, u(L), v(L), i, j, k, l, h, k0, two, limit, place",
    "double precision a(S, L), b(S, L), c(S, L), x(L), y(L), w(C, C, C), out(16)",
    "double precision s, t, r1, r2, r3, gain, work(W), blend, damp",
    "real z(L), f",
    "integer(2) narrow",
  }) do
    local extents = { L = last, S = bounds(side), C = bounds("18"), W = bounds("32") }
    out:line("  %s", (declaration:gsub("%u", extents)))
  end
end

local starts = {
  "i = 41", "j = 42", "k = 43", "s = 0.3d0", "t = -0.2d0", "f = 0.1", "r1 = 1", "r2 = 2", "r3 = 3",
  "k0 = 7", "two = 2", "limit = n", "place = 0", "gain = 0.6d0 + 0.1d0 * p", "work = 0",
  "narrow = 1",
}

-- One statement as lines of at most 72 columns, which are broken at spaces.
local function lay_out(line, is_fixed)
  local indent, label, text = line:match("^( *)(%d*) *(.*)")
  local result, start = "", (is_fixed and "%-6s" or "%-4s"):format(label) .. indent
  while #start + #text > 70 do
    local piece = text:sub(1, 70 - #start):match("^(.*) ")
    result = result .. start .. piece .. (is_fixed and "\n" or " &\n")
    start, text = (is_fixed and "     &" or "      ") .. indent, text:sub(#piece + 2)
  end
  return result .. start .. text .. "\n"
end

local function routine(kernel, is_fixed)
  local body, out = Writer.new(kernel), Writer.new(kernel)
  body.is_fixed = is_fixed
  body:block(kernel.body, printers)
  for i, name in ipairs(kernel.results) do
    body:line("  out(%d) = %s", i, name)
  end
  body:line("end")
  declarations(out, kernel)
  local text = table.concat(body.lines, "\n")
  for _, start in ipairs(starts) do
    if Writer.mentions(text, start:match("%w+")) then
      out:line("  %s", start)
    end
  end
  local lines = table.move(body.lines, 1, #body.lines, #out.lines + 1, out.lines)
  for i, line in ipairs(lines) do
    lines[i] = lay_out(line, is_fixed)
  end
  return table.concat(lines)
end

local function language(extension)
  return {
    extension = extension,
    is_fortran = true,
    compiler = "gfortran",
    checks = "-fcheck=bounds",
    prelude = prelude,
    routine = function(kernel)
      return routine(kernel, extension == ".f")
    end,
    routine_name = function(kernel)
      return kernel.name
    end,
    symbol_suffix = "_",
  }
end

return { free = language(".f90"), fixed = language(".f") }
