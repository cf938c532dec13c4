! New code cannot call a function whose name is a macro.
! run: apply --passes scalarize
! expect: remark is a macro here
! expect: unchanged
! run: apply --passes 'strip-mine(size=2)'
! expect: remark is a macro here
! expect: unchanged
#define min(a, b) (a)
#define size(array, dimension) 2
subroutine twice(u)
  integer :: u(:)
  u = u * 2
end
program p
  interface
    subroutine twice(u)
      integer :: u(:)
    end
  end interface
  integer :: i, n, u(5) = 1
  n = 5 - command_argument_count()
  do i = 1, n
    u(i) = i
  end do
  call twice(u)
  print *, u
end
