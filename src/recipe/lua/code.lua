-- Code as a recipe sees it: nodes of the IL, with fields to read and questions to ask.
local core, import = ...
local check = import("check")

local code, methods = {}, {}
local fields = setmetatable({}, { __mode = "k" })
local ON_DEMAND = { text = core.text, comment = core.comment, items = core.items }

local Node = core.node_metatable()

function Node.__index(node, key)
  fields[node] = fields[node] or core.fields(node)
  if ON_DEMAND[key] and (key == "text" or fields[node].is_statement) then
    return ON_DEMAND[key](node)
  end
  return methods[key] or fields[node][key]
end

Node.__eq = core.same
Node.__tostring = core.text

-- Gives the answer of an analysis, or false and a refusal.
function code.answer(answer, refusal)
  if not answer then
    return false, check.refusal(refusal)
  end
  return answer
end

function methods:match(pattern)
  return import("pattern")(self, pattern)
end

-- Visits this node and all in it, parents first; false from `visit` skips what is in a node.
function methods:walk(visit)
  if visit(self) == false then
    return
  end
  for _, operand in ipairs(self.operands) do
    operand:walk(visit)
  end
  for _, child in ipairs(self.children or {}) do
    child:walk(visit)
  end
end

function methods:dependences()
  return code.answer(core.dependences(self))
end

function methods:is_parallel()
  return code.answer(core.is_parallel(self))
end

methods.mentions = core.mentions
methods.is_invariant_in = core.is_invariant

-- An opaque statement is printed from its text, which no substitution reaches.
function methods:substitute(variable, value)
  methods.walk(self, function(node)
    if node.is_statement and node.kind == "opaque" then
      local message = ("cannot analyse the statement on line %d"):format(node.line)
      error(check.refusal({ code = "opaque", message = message }))
    end
    return node.is_statement or false
  end)
  return core.substitute(self, variable, value)
end

code.substitute = methods.substitute

code.SELECTOR = {
  line = "integer",
  label = "string",
  around = "integer",
  loop = "string",
  annotation = "string",
  pattern = "string",
  depth = "integer",
}

local function has_word(text, word)
  return text:find("%f[%w_]" .. word:gsub("%p", "%%%0") .. "%f[^%w_]") ~= nil
end

-- Without a pattern, a line or an annotation, a selector is about loops.
local function is_selected(node, selector)
  local takes_any = selector.pattern or selector.line or selector.annotation
  if node.kind == "block" and not selector.pattern or node.kind == "guard" then
    return false
  end
  return (takes_any or node.kind == "loop" or node.kind == "while")
    and (not selector.depth or node.depth == selector.depth)
    and core.admits(node, selector)
    and (not selector.annotation or has_word(node.comment, selector.annotation))
    and (not selector.pattern or node:match(selector.pattern) ~= nil)
end

-- The routes, as lists of child numbers, to the selected statements in and below `root`, parents
-- first. With `only_outermost`, not to those inside another.
function code.routes(root, selector, only_outermost)
  local routes, route = {}, {}
  local function visit(node)
    if is_selected(node, selector) then
      routes[#routes + 1] = table.move(route, 1, #route, 1, {})
      if only_outermost then
        return
      end
    end
    for i, child in ipairs(node.children) do
      table.insert(route, i)
      visit(child)
      table.remove(route)
    end
  end
  visit(root)
  return routes
end

return code
