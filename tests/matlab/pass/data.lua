-- The variables that a generated MATLAB case starts from, as text. Most are plain doubles, so that
-- guards pass; `odd` is the percentage of those that are of another class, shape or storage.
local dice = require("dice")
local data = {}

local ordinary = {
  "1", "2", "3", "-1", "-2", "0", "0.5", "-0.25", "0.1", "1.7", "-3.3", "7", "1e-3", "2.6",
}
local special = { "NaN", "NaN", "Inf", "-Inf", "-0", "-0", "0", "3e9", "1e308", "5e-324", "-1" }

local function list(count, make)
  local items = {}
  for i = 1, count do
    items[i] = make()
  end
  return "[" .. table.concat(items, ", ") .. "]"
end

local function numbers(count)
  local rare = dice.pick({ 0, 15, 30, 80 })
  local pool = dice.chance(20) and { "1", "2", "0.3", "4.5", "0", "9" } or ordinary
  return list(count, function()
    return dice.pick(dice.chance(rare) and special or pool)
  end)
end

local function converted(text, odd)
  if not dice.chance(odd) then
    return text
  end
  return dice.pick({
    "single(@)", "int8(@)", "uint8(@)", "int32(@)", "(@ > 0)", "(@ > 0)", "char(uint8(@) + 48)",
    "sparse(@)", "complex(@, 0)", "(@ + 1i * (@ > 1))",
  }):gsub("@", text)
end

local function scalar(odd)
  if dice.chance(odd // 3) then
    return dice.pick({ "[]", "[1, 2]", "[2; 3]", "':'", "eye(1)" })
  end
  return (converted(dice.pick(dice.chance(25) and special or ordinary), odd))
end

local function vector(size, odd)
  if dice.chance(odd) then
    return dice.pick({
      "1:@", "(0:@) * 0.1", "-(0:@)", "-0:@", "0:0.1:@", "eye(@, 1)", "eye(1, @)", "@:-1:-1",
      "reshape(1:2 * @, 2, [])", "reshape(1:@, 1, 1, [])",
    }):gsub("@", size)
  end
  return converted(numbers(size), odd) .. (dice.chance(30) and ".'" or "")
end

local function matrix(size, odd)
  local full = ("reshape(%s, %d, [])"):format(numbers(size * size), size)
  if dice.chance(odd + 5) then
    return dice.pick({
      "eye(@)", "diag(1:@)", "eye(@)(:, [2:@, 1])", "speye(@)", "cat(3, magic(@), eye(@))",
      "matrix_type(magic(@) + 0.1, 'upper')", "matrix_type(hilb(@), 'lower')",
    }):gsub("@", size)
  end
  return dice.chance(15) and ("rand(%d) - 0.3"):format(size) or converted(full, odd)
end

local function subscripts(size, odd)
  local plain = list(size, function()
    return math.random(size - 2)
  end)
  if dice.chance(odd) then
    return dice.pick({
      "true(1, @)", "int32(#)", "char(#)", "single(#)", "find(ones(1, @))", "@:-1:1",
    }):gsub("[@#]", { ["@"] = size, ["#"] = plain })
  end
  return plain
end

-- An array that the code stores in; nil leaves it undefined.
local function target(size, odd, is_matrix)
  local shape = is_matrix and "@, @" or dice.pick({ "1, @", "1, @", "@, 1" })
  local text = dice.weighted({
    40, "zeros(#)", 8, "ones(#) / 3", 5, "-zeros(#)", 8, "false(#)", 12, "[]", 12, false,
    odd + 1, dice.pick({
      "zeros(0, 1)", "zeros(1, 0)", "zeros(0, 3)", "false(0)", "''", "0", "true", "[1; 2]",
      "[1, 2]", "ones(2)", "zeros(#, 'int8')", "zeros(#, 'single')", "blanks(@)", "sparse(#)",
      "eye(#)", "eye(#)", "1:@", "complex(zeros(#))", "single([])", "cell(#)",
    }),
  })
  return text and (text:gsub("#", shape):gsub("@", size)) or nil
end

-- The text of each variable's value, by name. Arrays have n + 2 elements along each dimension.
function data.choose()
  local odd = dice.pick({ 0, 0, 10, 20, 40 })
  local n = dice.chance(6) and math.random(0, 3) or math.random(8, 10)
  local size = math.max(n, 4) + 2
  return {
    n = dice.chance(odd // 3) and dice.pick({ "int32(@)", "single(@)", "@ + 0.5" }):gsub("@", n)
      or n,
    m = dice.weighted({ 10, "3", 4, "4", 4, "2", 1, "1", 1, "0" }),
    whole = size,
    a = scalar(odd),
    b = scalar(odd),
    c = dice.weighted({ 5, "1", 5, "2", 2, "':'", 1, "true", 1, "[1, 2]" }),
    s = dice.chance(60) and dice.pick({ "0", "1", "-Inf", "Inf" }) or scalar(odd),
    x = vector(size, odd),
    y = vector(size, odd),
    p = subscripts(size, odd),
    A = matrix(size, odd),
    B = matrix(size, odd),
    r = target(size, odd),
    u = target(size, odd),
    R = target(size, odd, true),
    L = dice.chance(70) and "[]" or target(2, 60) or "[]",
  }
end

return data
