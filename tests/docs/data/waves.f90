subroutine waves(n, u, v)
  real :: u(n), v(n)
  u = 2 * v
  v = v + u
end
