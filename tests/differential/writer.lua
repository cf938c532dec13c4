-- What the C and Fortran printers share: indented lines, and operators with their parentheses.
local Writer = {}
Writer.__index = Writer

function Writer.new(kernel)
  return setmetatable({ kernel = kernel, lines = {}, depth = 0 }, Writer)
end

function Writer:line(format, ...)
  table.insert(self.lines, ("  "):rep(self.depth) .. format:format(...))
end

-- Calls printers[kind](writer, statement) for each statement, one level further in.
function Writer:block(list, printers)
  self.depth = self.depth + 1
  for _, statement in ipairs(list) do
    printers[statement.kind](self, statement)
  end
  self.depth = self.depth - 1
end

local precedence = { ["||"] = 1, ["&&"] = 2, ["+"] = 4, ["-"] = 4, ["*"] = 5, ["/"] = 5, ["%"] = 5 }

local function binding(node)
  return node.kind == "op" and (precedence[node.text] or 3) or 6
end

-- A binary operation, given the text of its parts.
function Writer.infix(node, left, operator, right)
  left = binding(node[1]) < binding(node) and "(" .. left .. ")" or left
  right = binding(node[2]) <= binding(node) and "(" .. right .. ")" or right
  return ("%s %s %s"):format(left, operator, right)
end

function Writer.mentions(text, name)
  return text:find("%f[%w_]" .. name .. "%f[^%w_]") ~= nil
end

-- Of a list of { pattern, ... }, those whose pattern matches a name in the text.
function Writer.mentioned(text, list)
  local found = {}
  for _, item in ipairs(list) do
    found[#found + 1] = Writer.mentions(text, item[1]) and item or nil
  end
  return found
end

function Writer:text()
  return table.concat(self.lines, "\n") .. "\n"
end

return Writer
