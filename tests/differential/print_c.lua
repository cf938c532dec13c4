-- A kernel's statements as C or C++.
local phrases = require("phrases")
local Writer = require("writer")
local plus = require("values").plus

local forms = {
  abs = "fabs(%s)",
  whole = "((double)(int)(%s))",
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
    local text = kernel.storage.element:format(node.text, table.unpack(node.subscripts))
    return (text:gsub("%f[%w_(]%((%w+)%)", "%1"))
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
    out:line("%s%s; /* leave early */", jump, jump == "return" and out.status or "")
  end
end

-- A statement's head and body, with braces where they are needed and for some loops besides.
local function controlled(out, head, body, wants_braces)
  local has_braces = wants_braces or #body ~= 1 or body[1].declares or body[1].kind == "if"
    or body[1].range and body[1].range.form or body[1].holes or body[1].before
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

phrases.add_printers(printers, expression)

return printers
