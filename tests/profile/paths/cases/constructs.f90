! run: paths -k 2 --json --flags -O0
! expect: json .routines[0].loops | map([.entries, .iterations]) == [[1, 4], [4, 9]]
! expect: json .routines[0].lines | map(select(.line == 20 or .line == 26 or .line == 28) | .count) == [2, 1, 0]
! expect: json .routines[0] | .unsplit == [30] and .unfinished == 0
! expect: remark 'twice' is skipped: it is PURE
program constructs
    implicit none
    class(*), allocatable :: thing
    integer :: i, j, total, a(4)
    total = 0
    outer: do i = 1, 9
        do j = 1, i
            if (j == 3 .and. i == 3) cycle outer
            if (j == 3) exit outer
        end do
        associate (sum => total)
            check: block
                integer :: step
                step = twice(i); if (i == 1) sum = sum + 1
                sum = sum + step
            end block check
        end associate
    end do outer
    thing = 3; select type (thing)
    type is (integer)
        total = total + thing
    class default
        total = 0
    end select
    do concurrent (i = 1:4)
        a(i) = i
    end do
    print *, total, a
contains
    pure integer function twice(n)
        integer, intent(in) :: n
        twice = 2 * n
    end function
end program
