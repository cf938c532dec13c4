#!/bin/bash
# `whet check` finds each edit that tuned code would miss, and passes those that it follows.
. "$(dirname "$0")/../support/lib.sh"

cp -r "$HERE/data/project" clean
run env -C clean "$WHET" apply main.c --with blend.c --in-place --marked \
    --passes 'inline(routine=relax),copy-constants,guard(work=8),interchange'
assert_contains clean/main.c 'relax_tuned stands in'

# after STATUS FILE SED [TEXT]: what check says of one edit.
after() {
    rm -rf edited && cp -r clean edited
    sed -i "$3" "edited/$2"
    ! cmp -s "clean/$2" "edited/$2" || fail "'$3' changes nothing"
    CONTEXT=$3 run_status "$1" whet check edited
    [[ -z ${4:-} ]] || assert_contains stderr "$4"
}
after 1 main.c '0,/b\[i\]\[j\]) + 1/s//b[i][j]) + 2/' 'this code was edited'
after 1 main.c '0,/return 0.5/s//return 0.6/' 'that this code uses was changed'
after 1 blend.c 's/\* a +/* a -/' 'from blend.c was changed'
after 1 blend.c 's/0.75/0.5/' 'from blend.c was changed'
after 1 grid.h 's/typedef double/typedef float/' 'from grid.h was changed'
after 1 main.c '0,/int i, j;/s//short i, j;/' 'was changed'
after 1 main.c 's/return last;/return last + j;/' 'was changed'
after 1 main.c '0,/whet: end of relax_tuned/s//gone/' '[damaged]'
after 1 main.c 's/digest: v1/digest: v2/' 'a newer whet'
after 0 grid.h 's/SIZE 24/SIZE 48/'
after 0 blend.c 's/^void unrelated(void)/static int n;\nvoid unrelated(void)/'
after 0 main.c 's/real last = 0;/real last = 0, spare = 1; puts("hello");/'
after 0 main.c 's/^ *//; s/ = /=/; s/j++)$/j++) \/\/ a comment/; s/$/\r/'
after 0 main.c 's/printf("%g %g/printf("%f %f/'

# Each command that reads the file says so.
after 1 blend.c 's/0.75/0.5/'
run whet analyze edited/main.c
assert_contains stderr '[stale]'
run_status 1 whet check edited --json
assert_json stdout '.hunks == [.hunks[0]] and .hunks[0].stale and .hunks[0].name == "relax_tuned"'
rm edited/blend.c
run_status 1 whet check edited/main.c
assert_contains stderr 'blend.c, which this code uses, was moved or removed'
run_status 1 whet check missing.c

# Fortran: a module's routine and parameters, and a type.
cat >laws.f90 <<'END'
module laws
  implicit none
  integer, parameter :: n = 20
  type cell
    real :: mass
  end type
contains
  pure real function law(x)
    real, intent(in) :: x
    law = 2*x
  end function
  subroutine other()
    print *, 1
  end subroutine
end module
END
cat >main.f90 <<'END'
program main
  use laws
  type(cell) :: a(n, n)
  integer :: i, j
  a%mass = 1
  do i = 1, n
    do j = 1, n
      a(i, j)%mass = law(a(i, j)%mass)
    end do
  end do
  print *, a(2, 2)%mass
end program
END
rm -r clean && mkdir clean && mv laws.f90 main.f90 clean
run env -C clean "$WHET" apply main.f90 --with laws.f90 --in-place --marked --passes 'inline,unroll'
after 1 laws.f90 's/2\*x/3*x/' 'from laws.f90 was changed'
after 1 laws.f90 's/real :: mass/real(8) :: mass/' 'from laws.f90 was changed'
after 1 main.f90 's/print \*, a(2, 2)%mass/print *, j/' 'was changed'
after 0 laws.f90 's/n = 20/n = 30/; s/print \*, 1/print *, 2/'
after 0 main.f90 's/integer :: i, j$/INTEGER :: i, extra, j/'
