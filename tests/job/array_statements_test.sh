#!/bin/bash
# Fortran's array statements are planned, though no loop stands around them, and then fused.
. "$(dirname "$0")/../support/lib.sh"
need gfortran

cat >main.f90 <<'END'
module steps
contains
subroutine advance(u, p)
  real(8), allocatable :: u(:,:), p(:,:)
  p = sqrt(u) + 1
  u = u / p + 0.5
end subroutine
end module
use steps
real(8), allocatable :: u(:,:), p(:,:)
allocate(u(100, 100), source=2d0)
do k = 1, 5000
  call advance(u, p)
end do
print *, sum(u), sum(p)
end
END
run whet plan main.f90 -o plan.lua
assert_contains plan.lua 'routine = "advance", line = 5, last_line = 6'
run whet apply main.f90 --recipe plan.lua -o fused.f90
assert_contains stderr 'fused 2 pairs of loops'
assert_same_behaviour main.f90 fused.f90
