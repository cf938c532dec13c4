! Marks spans for `whet events`. Outside whet the calls do nothing.
!
!     use whet_marks
!     call whet_mark_begin('solve')
!     ...
!     call whet_mark_end('solve')
module whet_marks
  use, intrinsic :: iso_c_binding, only: c_int, c_long, c_null_ptr, c_ptr
  implicit none
  private
  public :: whet_mark_begin, whet_mark_end

  interface
    integer(c_int) function gettimeofday(time, zone) bind(c)
      import :: c_int, c_long, c_ptr
      integer(c_long), intent(out) :: time(2)
      type(c_ptr), value :: zone
    end function
  end interface

contains

  subroutine whet_mark_begin(name)
    character(*), intent(in) :: name
    call mark('begin', name)
  end subroutine

  subroutine whet_mark_end(name)
    character(*), intent(in) :: name
    call mark('end', name)
  end subroutine

  subroutine mark(edge, name)
    character(*), intent(in) :: edge, name
    character(4096) :: path
    integer(c_long) :: now(2)
    integer :: marks, status

    call get_environment_variable('WHET_MARKS', path, status=status)
    if (status /= 0) return
    if (gettimeofday(now, c_null_ptr) /= 0) return
    open (newunit=marks, file=trim(path), position='append', action='write', iostat=status)
    if (status /= 0) return
    write (marks, '(a, 1x, i0, ".", i6.6, 1x, a)', iostat=status) edge, now, trim(name)
    close (marks)
  end subroutine

end module
