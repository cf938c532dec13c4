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

-- Subscripts are slowest first in every language, so these match Fortran's products too.
local ROWS = { C = "$C[$i][$j]", A = "$A[$i][$k]", B = "$B[$k][$j]" }
local FLAT = { C = "$C[$i * $ldc + $j]", A = "$A[$i * $lda + $k]", B = "$B[$k * $ldb + $j]" }
local SUMS = { "%s += %s * %s;", "%s += $alpha * %s * %s;", "%s += $alpha * (%s * %s);" }

local function match_product(code)
  for _, layout in ipairs({ ROWS, FLAT }) do
    for _, sum in ipairs(SUMS) do
      local holes = code:match(LOOPS .. sum:format(layout.C, layout.A, layout.B))
      if holes then
        return holes, layout
      end
    end
  end
end

-- Fills $i0, $i1 and so on from whichever loop counts each subscript.
local function find_ranges(holes)
  local found = 0
  for _, loop in ipairs({ "p", "q", "r" }) do
    for _, subscript in ipairs({ "i", "j", "k" }) do
      if holes[subscript] == holes[loop] then
        holes[subscript .. "0"], holes[subscript .. "1"] = holes[loop .. "0"], holes[loop .. "1"]
        found = found + 1
        break
      end
    end
  end
  return found == 3
end

local function check_operands(code, holes)
  local element = whet.template(holes.layout.C, holes)
  for _, name in ipairs({ "A", "B", "C" }) do
    local own, length = whet.template(holes.layout[name], holes), "ld" .. name:lower()
    holes[length] = holes[length] or holes[name].row_length
    if own.type ~= "real" or own.size ~= element.size or own.size > 8 then
      whet.refuse("type", "gemm takes three matrices of float or three of double")
    elseif not holes[length] then
      whet.refuse("layout", ("the length of the rows of '%s' is not known"):format(holes[name]))
    end
  end
  for _, name in ipairs({ "i0", "i1", "j0", "j1", "k0", "k1", "lda", "ldb", "ldc", "alpha" }) do
    if holes[name] and not holes[name]:is_invariant_in(code) then
      whet.refuse("not-rectangular", ("'%s' changes inside the nest"):format(holes[name]))
    end
  end
  return element
end

-- Asking also makes whet check at run time that the arrays do not overlap.
local function check_dependences(code, holes)
  local dependences, refusal = code:dependences()
  if not dependences then
    whet.refuse(refusal)
  elseif holes.A == holes.C or holes.B == holes.C then
    whet.refuse("dependence", ("'%s' is both read and written"):format(holes.C))
  end
end

local SIZES = "(int)($i1 - $i0), (int)($j1 - $j0), (int)($k1 - $k0)"
local CALLS = {
  rows = "$gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, " .. SIZES .. [[,
      $alpha, &$a, (int)$lda, &$b, (int)$ldb, $one, &$c, (int)$ldc);]],
  columns = [[$gemm('N', 'N', (int)($j1 - $j0), (int)($i1 - $i0), (int)($k1 - $k0),
      $alpha, $b, (int)$ldb, $a, (int)$lda, $one, $c, (int)$ldc);]],
}

local function rewrite(code, _, facts)
  local holes, layout = match_product(code)
  if not holes or not find_ranges(holes) then
    return nil
  elseif not whet.reassociate then
    whet.refuse("reassociate", "BLAS sums in another order; pass --reassociate to allow that")
  end
  holes.layout = layout
  holes.element = check_operands(code, holes)
  check_dependences(code, holes)
  whet.guard("$i0 < $i1 && $j0 < $j1 && $k0 < $k1", holes)
  whet.guard("$k1 - $k0 <= $lda && $j1 - $j0 <= $ldb && $j1 - $j0 <= $ldc", holes)
  for _, name in ipairs({ "A", "B", "C" }) do
    local corner = layout[name]:gsub("%$[ijk]%f[%W]", "%00")
    holes[name:lower()] = whet.template(corner, holes)
  end
  holes.one = whet.template("(typeof($element))1", holes)
  holes.alpha = holes.alpha and whet.template("(typeof($element))$alpha", holes) or holes.one
  holes.gemm = (facts.column_major and "" or "cblas_") .. (holes.element.size == 8 and "d" or "s")
    .. "gemm"
  return whet.template(facts.column_major and CALLS.columns or CALLS.rows, holes),
    "replaced the product by " .. holes.gemm
end

whet.pass({
  name = "blas",
  summary = "replace a matrix product by a call of gemm",
  header = "cblas.h",
  rewrite = rewrite,
})

local function call_blas(nest)
  local function after_distributing()
    nest:apply("distribute"):apply("blas")
  end
  if nest:try("blas") or whet.try(after_distributing) then
    whet.build({ libraries = whet.choice("library", { "openblas", "blas" }) })
  end
end

if not ... then
  whet.nests({ depth = 3 }, call_blas)
end
return call_blas
