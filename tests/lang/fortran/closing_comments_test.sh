#!/bin/bash
# Comments beside the ends of a rewritten nest stay below it, and those beside its start above it.
. "$(dirname "$0")/../../support/lib.sh"

cat >nest.f90 <<'END'
program nest
  integer :: a(9, 9), i, j
  do i = 1, 9 ! rows
    do j = 1, 9
      a(i, j) = i - j
      ! last
    end do ! columns done
  end do ! rows done
  print *, a
end program
END
run whet apply nest.f90 --passes interchange -o turned.f90
assert_equal "$(grep -oE '! (rows|last|columns).*|a\(i, j\)|print' turned.f90 | paste -sd/)" \
    '! rows/a(i, j)/! last/! columns done ! rows done/print'
assert_same_behaviour nest.f90 turned.f90
