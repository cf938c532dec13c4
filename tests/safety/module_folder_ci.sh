#!/bin/bash
# Fortran's module files, and a compiler's other leavings, do not reach the user's folders.
. "$(dirname "$0")/start.sh"
. "$HERE/machines.sh"

need gfortran
mkdir ../modules
echo mine >../modules/grid.mod
cat >grid.f90 <<'SOURCE'
module grid
  real(8) :: a(1000, 1000) = 1
contains
  subroutine step
    do i = 1, 1000
      do j = 1, 1000
        a(i, j) = 0.5d0 * a(i, j) + i
      end do
    end do
  end subroutine
end module
SOURCE
printf 'use grid\ndo k = 1, 40\ncall step\nend do\nprint *, sum(a)\nend\n' >main.f90
touch stdout stderr
before=$(fingerprint ../modules; ls)
run optimize grid.f90 main.f90 --flags "-O1 -J $SCRATCH/modules -save-temps=cwd" -o ../out
assert_json ../out/result.json '.nests[0].trials | any(.end == "measured")'
assert_equal "$(fingerprint ../modules; ls)" "$before"
