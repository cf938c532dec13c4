#!/bin/bash
# A rewrite of one routine may let gfortran vectorize an untouched loop in the routine that inlines it.
. "$(dirname "$0")/../../support/lib.sh"
need gfortran

cat >p.f90 <<'END'
subroutine fill(a, n)
  real(8) :: a(n)
  do i = 1, n
    a(i) = mod(37*i, 101)/67d0 + 0.01d0
  end do
end subroutine
subroutine grow
  real(8) :: a(61, 61), b(61, 61)
  call fill(a, size(a))
  do j = 1, 61
    do i = 1, 61
      b(i, j) = exp(a(i, j))
    end do
  end do
  call show(b, size(b))
end subroutine
END
run whet apply p.f90 --flags -O2 --passes 'peel(routine=fill)' --reassociate -o free.f90
gfortran -O2 -S p.f90 free.f90
if grep -q _ZGV p.s || ! grep -q _ZGV free.s; then
    skip "this compiler makes the same choice in both"
fi

run whet apply p.f90 --flags -O2 --passes 'peel(routine=fill)' -o kept.f90
assert_contains stderr '[vector-math]'
assert_same p.f90 kept.f90
