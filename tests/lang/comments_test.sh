#!/bin/bash
# A comment at the end of a loop keeps its place when the loops are reordered.
. "$(dirname "$0")/../support/lib.sh"

cat >nest.f90 <<'END'
program nest
  integer :: i, j
  real :: a(9, 9)
  do i = 1, 9
    do j = 1, 9
      a(i, j) = i - j
      ! the last word
    end do
  end do
  print *, a(2, 7)
end program
END
cat >nest.c <<'END'
#include <stdio.h>
int main(void)
{
    static double a[9][9];
    for (int j = 0; j < 9; j++)
        for (int i = 0; i < 9; i++) {
            a[i][j] = i - j; // behind
            // the last word
        }
    return printf("%g\n", a[2][7]) < 0;
}
END
for file in nest.f90 nest.c; do
    run whet apply $file --passes interchange -o new_$file
    assert_contains stderr '[applied]'
    grep -A1 '= i - j' new_$file >below
    assert_contains below 'the last word'
    assert_same_behaviour $file new_$file
done
