! Each of these calls a kernel with a, b, c, x and y stored in one way, and with lower bounds `base`.
#define ARGUMENTS n, m, p, ld, a, b, c, x, y, z, u, v, w, out
#define INTERFACE(how) interface; subroutine kernel(ARGUMENTS); integer n, m, p, ld, u(*), v(*); \
  real z(*); real(8) w(*), out(*); real(8), how :: a(:, :), b(:, :), c(:, :), x(:), y(:); \
  end subroutine; end interface
#define DECLARATIONS integer base, n, m, p, ld, u(*), v(*); real z(*); real(8) w(*), out(*); \
  real(8), target :: a(32, 34), b(32, 32), c(32, 32), x(96), y(32)

subroutine with_shapes(kernel, base, ARGUMENTS)
  INTERFACE(intent(inout))
  DECLARATIONS
  call kernel(n, m, p, ld, a(:, :32), b(32:1:-1, :), c, x(1:64:2), y, z, u, v, w, out)
end

subroutine with_pointers(kernel, base, ARGUMENTS)
  INTERFACE(pointer)
  DECLARATIONS
  real(8), pointer :: pa(:, :), pb(:, :), pc(:, :), px(:), py(:)
  pa(base:, base:) => a(:, :32)
  pb(base:, base:) => b
  pc(base:, base:) => c
  px(base:) => x(:32)
  py(base:) => y
  select case (mod(n + m, 7))
  case (0)
    py(base:) => x(2:33)
  case (1)
    pc(base:, base:) => a(:, 2:33)
  case (3)
    py(base:) => x(20:82:2)
    px(base:) => x(32:1:-1)
  case (4)
    pb(base:, base:) => a(:, :32)
    px(base:) => a(2, :32)
  end select
  call kernel(n, m, p, ld, pa, pb, pc, px, py, z, u, v, w, out)
end

subroutine with_allocatables(kernel, base, ARGUMENTS)
  INTERFACE(allocatable)
  DECLARATIONS
  real(8), allocatable :: pa(:, :), pb(:, :), pc(:, :), px(:), py(:)
  integer last
  last = base + 31
  allocate(pa(base:last, base:last), px(base:last))
  allocate(pb(base:last, base:last), pc(base:last, base:last), py(base:last))
  pa = a(:, :32)
  pb = b
  pc = c
  px = x(:32)
  py = y
  call kernel(n, m, p, ld, pa, pb, pc, px, py, z, u, v, w, out)
  a(:, :32) = pa
  b = pb
  c = pc
  x(:32) = px
  y = py
end
