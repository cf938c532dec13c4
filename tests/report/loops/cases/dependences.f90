! run: analyze --json --routine SWEEP
! expect: json [.loops[] | [.line, .parallel, .checks]] == [[11, true, []], [12, false, []]]
! expect: json .loops[0].tileable
! expect: json .loops[1].dependences | map([.kind, .sink.access, .distance]) == [["flow", "a(i - 2, j)", [2]]]
! run: analyze --line 12
! expect: contains loop over i in sweep, depth 2: serial
! expect: contains 1 loop: 0 parallel
subroutine sweep(n, a, b)
  integer :: n, i, j
  real :: a(n, n), b(n, n)
  do j = 1, n
    do i = 3, n
      a(i, j) = a(i - 2, j) + b(i, j)
    end do
  end do
end subroutine
