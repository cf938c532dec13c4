#!/bin/bash
# Calls in other files decide whether a rewrite checks that two arguments are apart.
. "$(dirname "$0")/../../support/lib.sh"
need gfortran

cat >kernel.f90 <<'END'
subroutine smooth(n, x, y)
  real :: x(n, n), y(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
END
cat >relay.f <<'SOURCE'
      SUBROUTINE RELAY(P, Q)
      REAL P(*), Q(*)
      CALLSMOOTH(6, P, Q)
      END
SOURCE

# with_calls STATEMENTS: rewrites the kernel for a main program that has them.
with_calls() {
    cat >main.f90 <<END
program main
  type pair
    real :: u(6, 6), v(6, 6)
  end type
  type(pair) :: s
  common /grid/ a(6, 6), b(6, 6)
  real :: c(6, 6, 2)
  a = reshape([(mod(7*i, 11), i=1, 36)], [6, 6])
  b = a; c = 1; s = pair(a, b)
  $1
  print *, a, b, c, s
end program
END
    run whet apply kernel.f90 --with main.f90 --with relay.f --passes interchange -o fast.f90
    assert_contains stderr '[applied]'
}

with_calls 'call relay(a, a)'
assert_contains fast.f90 'loc('
gfortran main.f90 relay.f kernel.f90 -o old
gfortran main.f90 relay.f fast.f90 -o new
./old >expected
./new >actual
assert_same expected actual

with_calls 'call relay(a, b); call relay(b, a); call relay(s%u, s%v); call relay(c(:,:,1), c(:,:,2))'
assert_lacks fast.f90 'loc('

# The dummy is a COMMON variable that a callee in a third file writes.
printf '%s\n' 'subroutine bump' 'common /t/ a' 'a = a + 1' 'end' >bump.f90
printf '%s\n' 'common /t/ a' 'a = 0' 'call watch(a)' 'end' >start.f90
printf '%s\n' 'subroutine watch(x)' 'real r(4)' 'do i = 1, 4' 'call bump' 'r(i) = x*x' 'end do' \
    'print *, r' 'end' >watch.f90
run whet apply watch.f90 --with bump.f90 --with start.f90 --passes distribute -o split.f90
assert_contains stderr '[alias]'
assert_same watch.f90 split.f90
