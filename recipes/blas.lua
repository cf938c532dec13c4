-- Replaces a matrix product by a call of the BLAS routine gemm, in C, C++ or Fortran.
--
--     whet tune product.c --recipe blas --reassociate
--
-- BLAS sums in its own order, so this needs --reassociate. `--set library=blas` picks the library.
whet.version(1)

local LOOPS = [[
  for ($p = $p0; $p < $p1; $p++)
    for ($q = $q0; $q < $q1; $q++)
      for ($r = $r0; $r < $r1; $r++)
]]
local SUMS = { "%s += %s * %s;", "%s += $alpha * %s * %s;", "%s += $alpha * (%s * %s);" }

-- The ways to store each matrix, by the subscripts of its row and its column. Subscripts are
-- slowest first in every language, so Fortran's products match too.
local SHAPES = {}
for _, a in ipairs({ { "i", "k" }, { "k", "i", is_transposed = true } }) do
  for _, b in ipairs({ { "k", "j" }, { "j", "k", is_transposed = true } }) do
    table.insert(SHAPES, { A = a, B = b, C = { "i", "j" }, is_flat = false })
    table.insert(SHAPES, { A = a, B = b, C = { "i", "j" }, is_flat = true })
  end
end

-- With the suffix "0" it is the first element that the nest touches.
local function element(shape, name, suffix)
  local row, column = shape[name][1] .. suffix, shape[name][2] .. suffix
  if shape.is_flat then
    return ("$%s[$%s * $ld%s + $%s]"):format(name, row, name, column)
  end
  return ("$%s[$%s][$%s]"):format(name, row, column)
end

-- Fills $i0, $i1 and so on from whichever loop counts each subscript.
local function find_ranges(holes)
  for _, loop in ipairs({ "p", "q", "r" }) do
    for _, subscript in ipairs({ "i", "j", "k" }) do
      if holes[subscript] == holes[loop] then
        holes[subscript .. "0"], holes[subscript .. "1"] = holes[loop .. "0"], holes[loop .. "1"]
        break
      end
    end
  end
  return holes.i0 and holes.j0 and holes.k0
end

local function match_product(code)
  if code.depth < 3 then
    whet.refuse("too-shallow", "a product needs three nested loops")
  end
  for _, shape in ipairs(SHAPES) do
    local c, a, b = element(shape, "C", ""), element(shape, "A", ""), element(shape, "B", "")
    for _, sum in ipairs(SUMS) do
      local holes = code:match(LOOPS .. sum:format(c, a, b))
      if holes and find_ranges(holes) then
        return holes, shape
      end
    end
  end
  whet.refuse("shape", "these are not three loops around one c[i][j] += a[i][k] * b[k][j]")
end

-- Fills $a, $b and $c with the first elements, and $ldA and so on with the lengths of the rows.
local function find_matrices(holes, shape)
  for _, name in ipairs({ "C", "A", "B" }) do
    local first, length = whet.template(element(shape, name, "0"), holes), "ld" .. name
    holes[name:lower()], holes[length] = first, holes[length] or holes[name].row_length
    if first.type ~= "real" or first.size ~= holes.c.size or first.size > 8 then
      whet.refuse("type", "gemm takes three matrices of float or three of double")
    elseif not holes[length] then
      whet.refuse("layout", ("the length of the rows of '%s' is not known"):format(holes[name]))
    end
  end
end

local FIXED = { "A", "B", "C", "i0", "i1", "j0", "j1", "k0", "k1", "ldA", "ldB", "ldC", "alpha" }

-- Asking for the dependences also makes whet check at run time that the arrays do not overlap.
local function check_independent(code, holes)
  for _, name in ipairs(FIXED) do
    for _, counter in ipairs({ holes.i, holes.j, holes.k }) do
      if holes[name] and holes[name]:mentions(counter) then
        whet.refuse("not-rectangular", ("'%s' changes inside the nest"):format(holes[name]))
      end
    end
  end
  local dependences, refusal = code:dependences()
  if not dependences then
    whet.refuse(refusal)
  end
  local reads_result = holes.A == holes.C or holes.B == holes.C
  for _, dependence in ipairs(dependences) do
    for level, loop in ipairs({ "p", "q", "r" }) do -- only the sum's own chain may remain
      reads_result = reads_result or holes[loop] ~= holes.k and dependence.directions[level] ~= "="
    end
  end
  if reads_result or holes.alpha and holes.alpha:mentions(holes.C) then
    whet.refuse("dependence", ("'%s' is both a factor and the result"):format(holes.C))
  end
end

-- gemm wants sizes above 0, and rows that do not run into each other.
local function guard_sizes(holes, shape)
  for _, condition in ipairs({ "$i0 < $i1", "$j0 < $j1", "$k0 < $k1" }) do
    whet.guard(condition, holes)
  end
  for _, name in ipairs({ "A", "B", "C" }) do
    local column = shape[name][2]
    local width = whet.template(("$%s1 - $%s0"):format(column, column), holes)
    if width ~= holes["ld" .. name] then
      whet.guard("$width <= $length", { width = width, length = holes["ld" .. name] })
    end
  end
end

-- Fortran's gemm takes columns, so it computes the transposed product.
local function call_gemm(holes, shape, column_major)
  holes.gemm = (holes.c.size == 8 and "d" or "s") .. "gemm"
  holes.one = whet.template("(typeof($c))1", holes)
  holes.alpha = holes.alpha and whet.template("(typeof($c))$alpha", holes) or holes.one
  local plain, transposed = "'N'", "'T'"
  if not column_major then
    holes.gemm, plain, transposed = "cblas_" .. holes.gemm, "CblasNoTrans", "CblasTrans"
  end
  holes.a_form = shape.A.is_transposed and transposed or plain
  holes.b_form = shape.B.is_transposed and transposed or plain
  return whet.template(column_major and [[
    $gemm($b_form, $a_form, (int)($j1 - $j0), (int)($i1 - $i0), (int)($k1 - $k0),
          $alpha, $b, (int)$ldB, $a, (int)$ldA, $one, $c, (int)$ldC);
  ]] or [[
    $gemm(CblasRowMajor, $a_form, $b_form, (int)($i1 - $i0), (int)($j1 - $j0), (int)($k1 - $k0),
          $alpha, &$a, (int)$ldA, &$b, (int)$ldB, $one, &$c, (int)$ldC);
  ]], holes)
end

whet.pass({
  name = "blas",
  summary = "replace a matrix product by a call of gemm",
  header = "cblas.h",
  rewrite = function(code, _, facts)
    local holes, shape = match_product(code)
    if not whet.reassociate then
      whet.refuse("reassociate", "BLAS sums in another order; pass --reassociate to allow that")
    end
    find_matrices(holes, shape)
    check_independent(code, holes)
    guard_sizes(holes, shape)
    return call_gemm(holes, shape, facts.column_major), "replaced the product by " .. holes.gemm
  end,
})

local function call_blas(nest)
  local function after_distributing()
    nest:try("expand")
    nest:apply("distribute"):apply("blas")
  end
  if nest:try("blas") or whet.reassociate and whet.try(after_distributing) then
    whet.build({ libraries = whet.choice("library", { "openblas", "blas" }) })
  end
end

if not ... then
  whet.nests({ depth = 3 }, call_blas)
end
return call_blas
