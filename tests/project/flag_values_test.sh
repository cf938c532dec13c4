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

# The loop is parallel only if a real has eight bytes.
cat >shift.f90 <<'SOURCE'
subroutine shift(a)
  integer, parameter :: k = kind(1.0)
  real :: a(16)
  do i = 1, 8
    a(i + k) = a(i)
  end do
end subroutine
SOURCE
run whet analyze shift.f90 --json
assert_json stdout '.loops[0].parallel == false'
run whet analyze shift.f90 --json --flags '-real-size 64'
assert_json stdout '.loops[0].parallel'

run whet apply "$ROOT/tests/packaging/data/heat/sweep.f90" --cc flang --threads 2 --passes doacross
assert_contains stderr '[compiler]'
