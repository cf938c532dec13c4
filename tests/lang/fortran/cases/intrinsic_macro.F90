! New code cannot call a function whose name is a macro.
! run: apply --passes scalarize
! expect: remark is a macro here
! expect: unchanged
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
  integer :: u(5) = 1
  call twice(u)
  print *, u
end
