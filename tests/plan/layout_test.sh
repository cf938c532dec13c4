#!/bin/bash
# The planner takes a time loop that copies an array back, and offers the plans on data layout.
. "$(dirname "$0")/../support/lib.sh"
need gfortran

cat >copy.f90 <<'END'
real(8), allocatable :: now(:, :), next(:, :)
allocate(now(0:201, 0:201), next(0:201, 0:201), source=1d0)
do k = 1, 6000
  next = 0
  do j = 1, 200
    do i = 1, 200
      next(i, j) = 0.25d0 * (now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1))
    end do
  end do
  now = next
end do
print *, sum(now), sum(next)
end
END
run whet plan copy.f90 -o copy.lua
assert_contains copy.lua '"alternate"'

cat >particles.c <<'END'
#include <stdio.h>
struct particle { double x, v, m; } p[4000];
int main(int count, char **arguments)
{
    for (int t = 0; t < 30000 + count; t++)
        for (int i = 0; i < 4000; i++) {
            p[i].v += 1e-3 * (p[i].m - p[i].x + 1);
            p[i].x += 1e-3 * p[i].v;
        }
    printf("%a\n", p[count].x);
}
END
run whet plan particles.c -o particles.lua
assert_contains particles.lua 'plan == "field-strips"'
