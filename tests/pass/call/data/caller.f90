! Each call is marked with what the pass does: "inlined", or the code of its refusal.
program main
  use shapes, only: node, shift, weigh, tally, counted => calls, remembers, secret_table, grown
  implicit none
  integer, parameter :: wp = 4, order = 7
  type(node) :: nodes(2)
  double precision :: a(3, 5), s, weights
  integer :: i
  a = reshape([(i / 7d0, i = 1, 15)], [3, 5])
  nodes = node([1d0, 2d0, 3d0], [0d0])
  s = 0
  weights = 2
  do i = 1, 5
    call shift(nodes(mod(i, 2) + 1), a(:, i)) ! inlined
    s = s + weigh(a(:, i)) * weights ! inlined
    call tally(counted + i) ! inlined
    call scal(3, s, a(:, i)) ! inlined
    s = s + remembers(a(1, i)) ! scope
    s = s + secret_table(mod(i, 2) + 1) ! scope
    call common_user(s) ! scope
  end do
  do i = 1, 5
    a(2, i) = grown(1 / a(2, i)) ! inlined
  end do
  print '(es25.17)', a, s, nodes(1)%x, nodes(2)%history, real(order, wp), real(counted)
end program
