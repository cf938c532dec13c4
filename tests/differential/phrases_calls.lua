-- Phrases for the forms of calls that can be inlined; see phrases.lua. Their routines are in
-- data/far.c, far.h and far.f90.
local c = {
  inside = {
    "$D = far_weighted($U & 3, $R);",
    "$D = x[($i & 15) + 1 + far_step[$U & 3]] * 0.5;",
    "$D = far_dot(&x[$i & 15], &y[0], 3);",
    "$D = y[far_find(&x[0], 8, $R)];",
    "$D = $C ? far_dot(&y[$i & 15], &x[1], 2) : far_mix(far_weighted(1, $R), $X);",
    "if ($C && far_bump(&$X) > 0.5) $D = $R;",
    "$D = far_bump(&$X) + $X2;",
    "$D += far_bump(&$X);",
    "{ int at = $U & 7;\nfar_move(&at, &x[at]);\n$D = at; }",
    "far_rotate(&x[$i & 15], &x[$i2 & 15]);",
    "$D = near_norm($R, $X) * near_norm($X2, 2);",
  },
  nests = {
    "for (int t = 0; t < 3; t++) {\n  far_scale(&x[0], n, 0.5);\n"
      .. "  out[13] = far_dot(&x[0], &y[0], n);\n  far_scale(&y[0], m, -$X);\n}",
  },
}

local free = {
  inside = {
    "$D = far_weighted(iand($U, 3) + 1, dble($R))",
    "$D = far_ends($W)",
    "call far_shift($W, dble($R))",
    "call far_shift($W)",
    "$D = y(far_find($W, dble($R)) + 1)",
    "if ($C .and. far_find($W, 0.25d0) > 1) $D = $R",
    "x(2:4) = far_rotated(y(1:5:2)) + far_rotated(x(1:3) * 2)",
    "call scale_from($W, n, 0.5d0)",
  },
}

return { c = c, cpp = c, free = free, fixed = {} }
