-- The phrases of Fortran; see phrases.lua. Their routines are in data/, and their variables in
-- routine_fortran.lua.
local free = {}

free.inside = {
  "call part(dble($R), r1, $D)\n$X = $X + r1",
  "call part($X, r1, r2)\n$D = r1 - r2",
  "call excess($U, spare)\n$U2 = spare",
  "$D = shifted($X) * shifted(dble($R), by=0.5d0)",
  "$D = weight($Z) + weight($X)",
  "r1 = $Z\n$D = weight(r1)",
  "f = $R\n$D = weight(f)",
  "$D = $X .mix. $A",
  "if ($C) then\nspare = $i\nelse\nspare = $i2\nend if\n$D = y(spare) * $X / 3",
  "r1 = abs($R)\nspare = 0\ndo while (r1 > 0.1d0)\nr1 = r1 / 2\nspare = spare + 1\n"
    .. "if (spare > 4) exit\nend do\n$D = r1",
  "spare = $X > $R\n$U = spare",
  "call shared_add(dble($R))\n$D = shared_sum",
  "shared_sum = shared_sum + $R",
  "$D = mixed(dble($R), $X)",
  "call halve(dble($R) + 1, r1, $D)\n$X = $X + r1",
  "call scale_from(w($i / 2 + 1, 1, 1), 3, 0.5d0)\n$D = w($i / 2 + 2, 1, 1)",
  "call far_add(dble($R))",
  "far_total = far_total + $R\n$D = far_read()",
  "call bump\n$D = $D + t",
  "t = $R\n$D = peek()",
  "pairs($i) = pairs($i2) + pairs($i)",
  "pairs($i) = pairs($i2)",
  "pairs($i) = pair(pairs($i)%other + $R, pairs($i2)%one)",
  "pairs($i) = pairs($i) + pair($R, 1) + pairs($i2)\n$D = pairs($i)%one",
  "pairs($i)%one = pairs($i2)%other + $R",
  "q($i) = q($i2) * $R + q($i) * q($i2)",
  "q($i) = cmplx($X, $D, wp) + conjg(q($i2))\n$D2 = aimag(q($i))",
  "r1 = q($i)\n$D = r1 * 2",
  "turned = $R\nturned = turned * (0d0, 1d0)\nq($i) = q($i) + turned",
  "aimed($i) = $R\n$D = held($i2)",
  "held($i) = aimed($i2) * 0.5d0 + $R",
  "associate (cell => $D)\n  cell = cell * 0.5d0 + $R\nend associate",
  "associate (copy => ($X))\n  $X = $R\n  $D = $D + copy\nend associate",
  "block\n  real :: brief\n  brief = $R\n  $D = brief\nend block",
  "if (allocated(maybe)) $D = $D + maybe(1) * size(maybe)",
  "select case (iand($U, 3))\ncase (0)\n  $D = $R\ncase (1:2)\n  $X = $X + 1\nend select",
  "$D = $X ** 2 + $Z ** 3",
  "$D = sin($X) + exp(-abs($Z))",
  "$D = sign(0.5d0, $X) + real($R)",
  "$D = $R + 0\n$X = $R2 * 0",
  "$U = modulo($U2, 7) - $U3 / 2",
  "if (.not. ($X < $R)) $D = 0 - $X",
  "if ($X /= $X) $X = 0",
  "if (p < 2) $U = mod($U2 + 2147480000 * p, 1009)",
  "x(iand($i, 15) + LAG) = x(iand($i, 15) + 1) * 0.5d0 + LAG",
  "#ifdef EXTRA\n$D = $R\n#endif",
  "r1 = $R\n$D = r1\n!$ out(15) = out(15) + r1",
  "!$omp atomic\nout(15) = out(15) + 0.5d0",
  "$V = $V2 * 0.5d0 + $R",
  "$D = sum($V)",
}

free.arrays = {
  "$V = $V2 * gain + $V3",
  "$V = $V + $V2",
  "c(1:n, 1:m) = c(1:n, 1:m) * 0.5d0 + matmul(a(1:n, 1:3), b(2:4, 1:m))",
  "c(1:m, 1:m) = matmul(transpose(a(1:n, 1:m)), c(2:n + 1, 1:m))",
  "$V = matmul(a(1:n, 1:n), $V2) - $V3",
  "$V = $X * $V2",
  "$V = blend(dble($V2), gain)",
  "$V = $V2 - sum($V3)",
  "where ($V2 > 0) $V = $V3 * 0.5d0",
  "where ($V > 0.25d0)\n  $V = -$V2\nelsewhere\n  $V3 = $V + 1\nend where",
  "forall (i = 1:n) x(i + 1) = $R",
  "forall (i = 1:n, j = 1:m, i /= j) c(i, j) = a(j, i) * 0.5d0",
  "do concurrent (i = 1:n)\n  grid(i, 1) = $R\nend do",
  "c(1:n, 1:m) = c(2:n + 1, 1:m) * 0.5d0 + a(1:n, 2:m + 1)",
  "s = s + dot_product($V, $V2)\nout(14) = s",
  "aimed(1:n) = held(2:n + 1) + $V",
  "q(1:n) = q(2:n + 1) * $V",
  "pairs(1:n)%one = pairs(2:n + 1)%other + $V",
  "u(1:n) = $V > 0",
}

free.whole_arrays = {
  "one = other * other\nother = other + one",
  "other = one * gain + $V\none = other - one",
  "one = one + other * gain\nother = one * one",
  "other = other - one\none = abs(other)",
  "one = $V\nother = one * other",
  "one(:) = other(:) + 1\nwhere (one > 1) other = -one",
  "one = other(ubound(other, 1):lbound(other, 1):-1)\nother = one * gain",
  "grown = one * 2\nother = grown + other",
}

free.nests = {
  "do j = 1, m\ndo i = 2, n\nother(i + p / 3) = one(i - 1) * 0.5d0 + $R\n"
    .. "end do\none = other\nend do",
  "do j = 1, m\ndo i = 1, n\npairs(i)%one = pairs(i)%one * 0.5d0 + $R\nend do\nend do",
  "!$omp parallel do\ndo i = 1, n\n  do j = 1, m\n    grid(j + 1, i) = grid(j, i) * 0.5d0 + $R\n"
    .. "  end do\nend do",
  "!$omp parallel do private(r2)\ndo i = 1, n\n  r2 = 0\n  do j = 1, m\n    r2 = r2 + $R\n"
    .. "  end do\n  grid(i, 1) = r2\nend do\nr2 = 0",
  "!$omp parallel\n!$omp do\ndo i = 1, n\n  do j = 1, m\n    grid(j, i) = $R\n  end do\nend do\n"
    .. "!$omp end parallel",
  "do i = 1, n\n!$omp simd\n  do j = 1, m\n    grid(j, i + 1) = grid(j + 1, i) + $R\n"
    .. "  end do\nend do",
  "do j = 1, m\n  if (allocated(maybe)) then\n    do i = 1, size(maybe)\n"
    .. "      c(j, i) = c(j, i) * maybe(i)\n    end do\n  end if\nend do",
  "do i = 1, size(one)\n  one(i) = other(i - 1 + lbound(other, 1)) + $R\nend do",
  "do i = lbound(other, 1), ubound(other, 1)\n  other(i) = other(i) * one(1)\nend do",
  "do i = 1, 4\n  if (i <= p) u(i) = mod(1000**i, 1009)\nend do",
  "do i = 1, n, LAG\n  $D = $D + $R\nend do",
  "rows: do i = 1, n\n  do j = 1, m\n    if ($C) cycle rows\n    $A = $R\n  end do\nend do rows",
}

free.after = {
  "#ifdef EXTRA\nout(14) = $S\n#endif",
  "#ifndef EXTRA\nout(14) = $S\n#endif",
  "!$ out(14) = $S",
  "call report",
  "out(14) = peek()",
  "block\n  real :: sized(1 + iand($N, 7))\n  out(14) = size(sized)\nend block",
  "associate (seen => $S)\n  out(14) = seen\nend associate",
  "!$omp parallel do schedule(static, 1 + iand($N, 3))\ndo spare = 1, 9\n!$omp critical\n"
    .. "  out(14) = out(14) * 0.5d0 + spare\n!$omp end critical\nend do",
}

free.around = {
  { "!$omp parallel\n!$omp single", "!$omp end single\n!$omp end parallel" },
  { "!$omp parallel\n!$omp master", "!$omp end master\n!$omp end parallel" },
  { "#ifndef EXTRA", "#endif" },
  { "associate (r1 => r2)", "end associate" },
}

return { free = free, fixed = { arrays = { table.unpack(free.arrays, 1, 3) } } }
