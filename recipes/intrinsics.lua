-- Writes an innermost loop of C or C++ with x86 vector intrinsics. Each lane does the arithmetic of
-- one iteration, so the results are the same.
--
--     whet tune program.c --recipe intrinsics
--
-- The result needs a compiler flag for its width, such as -march=native.
whet.version(1)

local PREFIXES = { [16] = "_mm", [32] = "_mm256", [64] = "_mm512" }
local OPERATIONS = { ["+"] = "add", ["-"] = "sub", ["*"] = "mul", ["/"] = "div" }

-- `lanes` is {loop, counter, size, prefix}.
local function intrinsic(lanes, name, arguments, holes)
  holes.name = ("%s_%s_%s"):format(lanes.prefix, name, lanes.size == 8 and "pd" or "ps")
  return whet.template("$name(" .. arguments .. ")", holes)
end

local function steps_by_one(subscript, counter)
  if subscript == counter then
    return true
  elseif subscript.op ~= "+" and subscript.op ~= "-" or #subscript.operands ~= 2 then
    return false
  end
  local left, right = subscript.operands[1], subscript.operands[2]
  if right:mentions(counter) then
    return subscript.op == "+" and not left:mentions(counter) and steps_by_one(right, counter)
  end
  return steps_by_one(left, counter)
end

local function check_contiguous(lanes, element)
  local subscripts = element.subscripts or {}
  local is_contiguous = #subscripts > 0 and not element.array:mentions(lanes.counter)
  for i, subscript in ipairs(subscripts) do
    if i < #subscripts and subscript:mentions(lanes.counter) then
      is_contiguous = false
    end
  end
  if not is_contiguous or not steps_by_one(subscripts[#subscripts], lanes.counter) then
    whet.refuse("stride", ("'%s' is not the next element in each iteration"):format(element))
  end
end

local function vector_of(lanes, expr)
  local is_same_type = expr.type == "real" and expr.size == lanes.size
  if (is_same_type or expr.type == "integer") and not expr:mentions(lanes.counter) then
    return intrinsic(lanes, "set1", "$value", { value = expr })
  elseif not is_same_type then
    whet.refuse("type", ("'%s' has another type than the rest of the loop"):format(expr))
  elseif expr.kind == "binary" and OPERATIONS[expr.op] then
    local left, right = vector_of(lanes, expr.operands[1]), vector_of(lanes, expr.operands[2])
    return intrinsic(lanes, OPERATIONS[expr.op], "$left, $right", { left = left, right = right })
  elseif expr.kind ~= "element" then
    whet.refuse("operation", ("there is no intrinsic here for '%s'"):format(expr))
  end
  check_contiguous(lanes, expr)
  return intrinsic(lanes, "loadu", "&$element", { element = expr })
end

local function store_of(lanes, stmt)
  if stmt.kind ~= "assign" or stmt.target.type ~= "real" or stmt.target.size ~= lanes.size then
    whet.refuse("statement", ("line %d does not store one kind of real"):format(stmt.line))
  end
  check_contiguous(lanes, stmt.target)
  local holes = { target = stmt.target, value = stmt.value }
  local value = stmt.op and whet.template("$target " .. stmt.op .. " $value", holes) or stmt.value
  holes.value = vector_of(lanes, value)
  return whet.template("$call;", { call = intrinsic(lanes, "storeu", "&$target, $value", holes) })
end

local function rewrite(loop, holes, facts)
  if whet.machine.architecture ~= "x86_64" or not facts.language:find("^C") then
    whet.refuse("target", "these intrinsics are for C and C++ on x86-64")
  end
  local is_parallel, refusal = loop:is_parallel()
  local first = loop.body.items[1]
  if not is_parallel then
    whet.refuse(refusal)
  elseif not first or first.kind ~= "assign" or first.target.size > 8 then
    return nil
  end
  local bytes = tonumber(holes.bytes)
  local lanes = { counter = holes.i, size = first.target.size, prefix = PREFIXES[bytes] }
  holes.stores = {}
  for i, stmt in ipairs(loop.body.items) do
    holes.stores[i] = store_of(lanes, stmt)
  end
  holes.width = bytes // lanes.size
  local template = [[
    if ($first < $stop) {
      typeof($i) whole = $first + ($stop - $first) / $width * $width;
      for (lane = $first; lane < whole; lane += $width) $stores($i = lane);
      for (rest = whole; rest < $stop; rest++) $body($i = rest);
    }
  ]]
  return whet.template(template, holes), ("wrote %s in vectors of %d"):format(holes.i, holes.width)
end

whet.pass({
  name = "intrinsics",
  summary = "write an innermost loop with x86 vector intrinsics",
  header = "immintrin.h",
  reach = "innermost",
  parameters = { bytes = { choices = { 16, 32, 64 }, default = 16, help = "of a vector" } },
  pattern = "for ($i = $first; $i < $stop; $i++) $body;",
  rewrite = rewrite,
})

local function use_intrinsics(nest)
  local widest = whet.machine.vector_bytes
  nest:try("intrinsics", { bytes = whet.power_of_two("bytes", 16, widest, widest) })
end

if not ... then
  whet.nests({}, use_intrinsics)
end
return use_intrinsics
