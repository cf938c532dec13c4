#!/bin/bash
# Without options the planner counts the paths of branchy loops, in Fortran too; K = 0 does not.
. "$(dirname "$0")/../support/lib.sh"
need gfortran
cat >coast.f90 <<'END'
program coast
  implicit none
  integer :: i, n
  logical :: wet(400) = [(mod(i / 40, 2) == 0, i = 1, 400)]
  real(8) :: depth(400) = 2
  n = 400 - command_argument_count()
  do i = 1, n
    if (.not. wet(i)) cycle
    depth(i) = sqrt(depth(i) + i)
  end do
  print *, sum(depth)
end program
END
run whet plan coast.f90 -o plan.lua
assert_contains plan.lua '"split-runs", { line = 7, branch = 1'
run whet apply coast.f90 --recipe plan.lua --set plan=runs -o split.f90
assert_same_behaviour coast.f90 split.f90
run whet plan coast.f90 --paths-k 0
assert_lacks stdout split-runs
