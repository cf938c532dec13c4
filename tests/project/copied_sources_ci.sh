#!/bin/bash
# Builds that copy the sources, preprocess them apart, or compile all at once and drop their modules.
. "$(dirname "$0")/../support/lib.sh"
need gfortran

mkdir c fortran
cd c
cat >sweep.c <<'EOF'
double grid[512][512];
void sweep(const int *rows) {
    for (int j = 0; j < 512; j++)
        for (int i = 0; i < 512; i++)
            grid[i][j] += STEP * rows[i];
}
int rows[512] = {1};
int main(void) {
    for (int t = 0; t < 200; t++)
        sweep(rows);
    return grid[0][0] != 200 * STEP;
}
EOF
echo 'whet.version(1)
whet.nest({ routine = "sweep" }, function(nest) nest:apply("interchange", { order = "i:j" }) end)' >turn.lua
run whet tune --recipe turn.lua --json --run ./app --build 'mkdir -p made && cp -p sweep.c made &&
    cd made && cc -DSTEP=2 -E sweep.c >sweep.2.c && cc -O1 sweep.2.c -o ../app'
assert_json stdout '.nests[0] | .file == "sweep.c" and .share > 0.5 and .trials[0].end == "measured"'

cd ../fortran
cp ../c/turn.lua .
echo 'module cells
  type cell
    real(8) :: mass = 0
  end type
end module' >cells.f90
echo 'subroutine sweep(a)
  use cells
  type(cell) :: a(512, 512)
  do j = 1, 512
    do i = 1, 512
      a(j, i)%mass = a(j, i)%mass + 1
    end do
  end do
end subroutine
use cells
type(cell), save :: a(512, 512)
do k = 1, 100
  call sweep(a)
end do
print *, a(9, 9)%mass
end' >main.f90
for ending in true 'rm cells.mod'; do
    run whet tune --recipe turn.lua --json --run ./app --build "gfortran -O1 cells.f90 main.f90 -o app && $ending"
    assert_json stdout '.nests[0].trials[0] | .switched and .end == "measured"'
done
