#!/bin/bash
# Names from another file's module: used where its source is found, and never guessed where not.
. "$(dirname "$0")/../../support/lib.sh"
need gfortran

mkdir library
cat >library/store.f90 <<'END'
module store
  integer, parameter :: wp = kind(1d0), side = 6
  real(wp) :: cells(side, side), twin(side, side)
  integer :: i_tile = 3
end module
END
cat >main.f90 <<'END'
program main
  use store, only: a => cells, twin
  integer, parameter :: side = 2
  do i = 1, 6
    do j = 1, 6
      twin(i, j) = i/3.0
      a(i, j) = twin(i, j) + j
    end do
  end do
  call clash
  print *, a
end program
subroutine clash
  use store
  integer :: b(40, 40), i, j
  do i = 1, 40
    do j = 1, 40
      b(i, j) = i - j
    end do
  end do
  print *, b, i_tile
end subroutine
END
run gfortran -c library/store.f90

run whet apply main.f90 --passes 'tile(size=4)' --flags '-I library' -o seen.f90
assert_contains stderr 'main.f90:4:3: remark: tile: tiled'
assert_lacks seen.f90 'block'
assert_same_behaviour main.f90 seen.f90 store.o

run whet apply main.f90 --passes 'tile(size=2)' -o unseen.f90
assert_lacks stderr 'main.f90:4:3: remark: tile: tiled'
assert_contains unseen.f90 'end block'
assert_same_behaviour main.f90 unseen.f90 store.o
