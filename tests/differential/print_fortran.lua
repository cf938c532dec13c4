-- A kernel's statements as Fortran. In fixed form most DO loops have labels.
local phrases = require("phrases")
local Writer = require("writer")
local values = require("values")

local forms = {
  abs = "abs(%s)",
  whole = "dble(int(%s))",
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
  if #body == 1 and not body[1].body and not body[1].holes and not statement.otherwise then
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

phrases.add_printers(printers, function(_, node)
  return expression(node)
end)

return printers
