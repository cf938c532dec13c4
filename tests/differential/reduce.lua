-- Shrinks a failing case in place. `still_fails()` tries it as it then stands.
local reduce = {}

-- Puts the replacement's items in place of list[index], and undoes that unless it still fails.
local function try_splice(list, index, replacement, still_fails)
  local old = table.remove(list, index)
  for i, item in ipairs(replacement) do
    table.insert(list, index + i - 1, item)
  end
  if still_fails() then
    return true
  end
  for _ = 1, #replacement do
    table.remove(list, index)
  end
  table.insert(list, index, old)
  return false
end

local function drop_items(list, least, still_fails)
  for index = #list, 1, -1 do
    if #list > least then
      try_splice(list, index, {}, still_fails)
    end
  end
end

function reduce.steps(steps, still_fails)
  drop_items(steps, 1, still_fails)
end

-- Tries each operand in place of holder[key].
local function reduce_expression(holder, key, still_fails)
  local node = holder[key]
  if node.kind == "gather" or node.text == "%" then
    return
  end
  for index = node.kind == "choice" and 2 or 1, #node do
    holder[key] = node[index]
    if still_fails() then
      return reduce_expression(holder, key, still_fails)
    end
    holder[key] = node
  end
end

local function reduce_statements(list, still_fails)
  drop_items(list, 1, still_fails)
  local index = 1
  while index <= #list do
    local statement = list[index]
    local is_wrapper = statement.kind == "if" or statement.kind == "around"
    if not is_wrapper or not try_splice(list, index, statement.body, still_fails) then
      for _, key in ipairs({ "body", "otherwise" }) do
        reduce_statements(statement[key] or {}, still_fails)
      end
      if statement.value then
        reduce_expression(statement, "value", still_fails)
      end
      index = index + 1
    end
  end
end

function reduce.kernel(kernel, still_fails)
  reduce_statements(kernel.body, still_fails)
  for _, key in ipairs({ "disguise", "results" }) do
    local list = kernel[key]
    kernel[key] = {}
    if #list > 0 and not still_fails() then
      kernel[key] = list
      drop_items(list, 1, still_fails)
    end
  end
end

return reduce
