#!/bin/bash
# The profile gives the values that a nest's sizes, flags and divisors usually have.
. "$(dirname "$0")/../../support/lib.sh"
need gfortran

cat >p.f90 <<'END'
subroutine step(a, n, m, d, other, twice)
  integer :: a(n, m), d, other
  logical :: twice
  do j = 1, m
    do i = 1, n
      a(i, j) = a(i, j) / d + other
      if (twice) a(i, j) = a(i, j) + other
    end do
  end do
end subroutine
integer :: a(300, 400) = 1
do k = 1, 200
  call step(a, 300, merge(7, 400, mod(k, 4) == 1), 3, k, k > 10)
end do
print *, a(9, 9)
end
END
run whet profile p.f90 --flags -O0 --json
jq '.nests[] | select(.routine == "step") | .values | map({(.name): [.value, .share]}) | add' stdout >values
assert_json values '. == {n: [300, 1], m: [400, 0.75], d: [3, 1], twice: [1, 0.95]}'
