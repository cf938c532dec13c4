! Column physics: each column of an atmosphere gets radiation, condensation, falling rain and
! implicit vertical diffusion. All four run along the levels, so no inner loop can use vectors.
module physics
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: sigma = 5.67d-8, latent = 2488d0, freezing = 273.15d0
contains
  subroutine step(ncol, nlev, dt, pressure, mass, t, q, rain)
    integer, intent(in) :: ncol, nlev
    real(dp), intent(in) :: dt, pressure(ncol, nlev), mass(ncol, nlev)
    real(dp), intent(inout) :: t(ncol, nlev), q(ncol, nlev), rain(ncol)
    real(dp) :: upper(nlev), right(nlev)
    real(dp) :: down, emission, depth, absorbed, celsius, saturation, excess, falling
    real(dp) :: mixing, pivot
    integer :: i, k

    do i = 1, ncol
      down = 0
      falling = 0
      do k = 1, nlev
        depth = (1d-4 + 0.01d0 * q(i, k)) * mass(i, k)
        emission = sigma * (t(i, k) * t(i, k)) * (t(i, k) * t(i, k))
        absorbed = (down - emission) * depth / (1 + depth)
        down = down - absorbed
        t(i, k) = t(i, k) + dt * absorbed / (1004 * mass(i, k))

        celsius = t(i, k) - freezing
        saturation = 380 * (1 + celsius * (0.0727d0 + celsius * (2.3d-3 + celsius * 2.6d-5))) &
                     / pressure(i, k)
        excess = max(q(i, k) - max(saturation, 1d-6), 0d0) / (1 + 170 * abs(saturation))
        q(i, k) = q(i, k) - excess
        t(i, k) = t(i, k) + latent * excess
        falling = falling + excess * mass(i, k)
        if (t(i, k) > freezing) falling = 0.99d0 * falling
      end do
      rain(i) = rain(i) + falling

      mixing = dt / mass(i, 1)
      upper(1) = -mixing / (1 + mixing)
      right(1) = t(i, 1) / (1 + mixing)
      do k = 2, nlev
        mixing = dt / mass(i, k)
        pivot = 1 + 2 * mixing + mixing * upper(k - 1)
        upper(k) = -mixing / pivot
        right(k) = (t(i, k) + mixing * right(k - 1)) / pivot
      end do
      do k = nlev - 1, 1, -1
        t(i, k) = right(k) - upper(k) * t(i, k + 1)
      end do
    end do
  end subroutine step
end module physics

program columns
  use physics
  implicit none
  real(dp), allocatable :: pressure(:, :), mass(:, :), t(:, :), q(:, :), rain(:)
  integer :: ncol, nlev, i, k, n
  character(16) :: word

  ncol = 500
  nlev = 60
  if (command_argument_count() > 0) then
    call get_command_argument(1, word)
    read (word, *) ncol
  end if
  allocate (pressure(ncol, nlev), mass(ncol, nlev), t(ncol, nlev), q(ncol, nlev), rain(ncol))
  do k = 1, nlev
    do i = 1, ncol
      pressure(i, k) = 1d4 + 9d4 * k / nlev
      mass(i, k) = 150 + mod(i * 7 + k * 3, 11)
      t(i, k) = 230 + 60d0 * k / nlev + mod(i * 13 + k, 17) * 0.5d0
      q(i, k) = 1d-3 * mod(i * 5 + k * 11, 13)
    end do
  end do
  rain = 0
  do n = 1, 2500
    call step(ncol, nlev, 10d0, pressure, mass, t, q, rain)
  end do
  print '(a, 3es24.15)', 'checksum', sum(t), sum(q), sum(rain)
end program columns
