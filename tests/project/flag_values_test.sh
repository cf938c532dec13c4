#!/bin/bash
# A flag and its separate value stay together, and the value means what it does to the compiler.
. "$(dirname "$0")/../support/lib.sh"
need gfortran

cat >fortran <<'SCRIPT'
#!/bin/bash
words=()
while (($#)); do
    case "$1 $2" in
    '-fp-model precise' | '-check nobounds') shift ;;
    '-real-size 64') words+=(-fdefault-real-8) && shift ;;
    '-module modules') words+=(-Jmodules) && shift ;;
    *) words+=("$1") ;;
    esac
    shift
done
exec gfortran "${words[@]}"
SCRIPT
chmod +x fortran
mkdir modules
cat >wide.f90 <<'SOURCE'
module wide
  real :: a(9)
end module
use wide
do i = 1, 9
  a(i) = i
end do
print *, a
end
SOURCE
flags='--sysroot / -fp-model precise -real-size 64 -check nobounds -module modules -O1'
run whet profile wide.f90 --cc ./fortran --flags "$flags"
run whet profile --build "./fortran $flags wide.f90 -o wide" --run ./wide

# A vector holds half as many reals of eight bytes.
cat >product.f90 <<'SOURCE'
subroutine multiply(a, b, c)
  real :: a(96, 96), b(96, 96), c(96, 96)
  do j = 1, 96
    do k = 1, 96
      do i = 1, 96
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine
SOURCE
run whet apply product.f90 --passes register-tile -o narrow.f90
run whet apply product.f90 --passes register-tile -o gnu.f90 \
    --flags '-fdefault-real-8 -fdefault-double-8'
run whet apply product.f90 --passes register-tile -o intel.f90 --flags '-real-size 64'
assert_same gnu.f90 intel.f90
! cmp -s narrow.f90 intel.f90 || fail "the size of a real has no effect on the tile"

run whet apply "$ROOT/tests/packaging/data/heat/sweep.f90" --cc flang --threads 2 --passes doacross
assert_contains stderr '[compiler]'
