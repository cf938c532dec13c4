! OpenMP's data-sharing rules, around and inside the rewritten code.
! flags: -fopenmp
! run: apply --passes normalize
! expect: fired normalize
! expect: refused data-sharing
! run: apply --passes unroll
! expect: fired unroll
! expect: refused data-sharing
! run: apply --passes interchange
! expect: refused data-sharing
! run: apply --passes vectorize
! expect: fired vectorize
! expect: refused data-sharing
! run: apply --passes do-concurrent
! expect: fired do-concurrent
! expect: refused data-sharing
! run: apply --passes inline
! expect: refused data-sharing
! run: apply --passes dead-code,forward
! expect: fired forward
subroutine goto_in_region
  integer :: k, c(5)
  k = 1
  !$omp parallel
  !$omp master
10 c(k) = k
  k = k + 1
  if (k <= 5) go to 10
  !$omp end master
  !$omp end parallel
  print *, k, c
end subroutine

subroutine while_in_task
  integer :: k, c(5)
  k = 1
  !$omp task shared(c, k)
  do while (k <= 5)
    c(k) = k
    k = k + 1
  end do
  !$omp end task
  !$omp taskwait
  print *, k, c
end subroutine

subroutine while_in_sections
  integer :: k, c(5)
  k = 1
  !$omp parallel sections
  !$omp section
  do while (k <= 5)
    c(k) = k
    k = k + 1
  end do
  !$omp end parallel sections
  print *, k, c
end subroutine

subroutine while_in_parallel_do
  integer :: j, k, c(5)
  k = 1
  !$omp parallel do
  do j = 1, 1
    do while (k <= 5)
      c(k) = k
      k = k + 1
    end do
  end do
  print *, k, c
end subroutine

subroutine counter_leaves_region
  integer :: i, c(4)
  i = -1
  !$omp parallel
  !$omp single
  do i = 1, 3
    c(i) = i
  end do
  c(4) = i
  !$omp end single
  !$omp end parallel
  print *, i, c
end subroutine

subroutine dead_loop_in_region
  integer :: i, t, c(4)
  i = -1
  !$omp parallel
  !$omp single
  do i = 1, 3
    t = i
  end do
  i = 2
  c = i
  !$omp end single
  !$omp end parallel
  print *, i, c
end subroutine

subroutine fill(a, lda, n)
  integer :: lda, n, i, j, k
  real :: a(lda, n, 2)
  !$omp parallel do default(none) shared(a, n)
  do k = 1, 2
    do i = 1, n
      do j = 2, n
        a(i, j, k) = a(i, j - 1, k) + i
      end do
    end do
  end do
end subroutine
subroutine default_none
  real :: a(6, 5, 2)
  a = 1
  call fill(a, 6, 5)
  print *, sum(a)
end subroutine

module scales
  real :: factor = 2
contains
  subroutine rescale(x)
    x = x*factor
  end subroutine
end module
subroutine private_in_callee
  use scales
  real :: a(4, 2)
  a = 1
  !$omp parallel do private(factor)
  do j = 1, 2
    factor = 10
    do i = 1, 4
      call rescale(a(i, j))
    end do
  end do
  print *, a
end subroutine

subroutine private_beside_callee
  use scales
  real :: a(4)
  a = 1
  !$omp parallel private(factor)
  !$omp single
  do i = 1, 4
    factor = 10
    call rescale(a(i))
    a(i) = a(i) + factor
  end do
  !$omp end single
  !$omp end parallel
  print *, a
end subroutine

subroutine default_private
  use scales
  real :: a(4)
  a = 1
  factor = 3
  !$omp parallel default(private) shared(a)
  !$omp single
  do i = 1, 4
    call rescale(a(i))
  end do
  !$omp end single
  !$omp end parallel
  print *, a, factor
end subroutine

subroutine read_by_clause
  integer :: a(4), k, i, seen
  do i = 1, 4
    k = 2*i
    a(i) = k
  end do
  seen = 0
  !$omp parallel if(k > 100) num_threads(k) reduction(+:seen)
  seen = seen + 1
  !$omp end parallel
  print *, a, seen
end subroutine

subroutine last_private
  integer :: a(4, 3), t, i, j
  !$omp parallel do lastprivate(t, i)
  do j = 1, 3
    do i = 1, 4
      t = i*j
      a(i, j) = t
    end do
  end do
  !$omp end parallel do
  print *, a, t, i
end subroutine

subroutine conditional_line
  integer :: a(4), k, i
  do i = 1, 4
    k = 2*i
    a(i) = k
  end do
  !$ a(1) = k + i
  print *, a
end subroutine

subroutine share(a, n)
  real :: a(n, n)
  !$omp do
  do j = 1, n
    do i = 1, n
      t = i*j
      a(i, j) = t*t + t*t
    end do
  end do
end subroutine
subroutine orphaned_loop
  real :: a(30, 30)
  !$omp parallel
  call share(a, 30)
  !$omp end parallel
  print *, sum(a)
end subroutine

subroutine atomic_update
  integer :: h(2), i, j
  h = 0
  !$omp parallel do
  do j = 1, 40
    do i = 1, 4
      !$omp atomic
      h(1) = h(1) + i*j + j*j
    end do
  end do
  print *, h
end subroutine

subroutine workshare
  real :: a(9), b(9)
  b = 2
  !$omp parallel workshare
  a = b + 1
  b = a*2
  !$omp end parallel workshare
  print *, sum(a), sum(b)
end subroutine

subroutine after_region
  integer :: k, c(5)
  !$omp parallel do
  do k = 1, 5
    c(k) = 0
  end do
  k = 1
  do while (k <= 5)
    c(k) = k
    k = k + 1
  end do
  print *, k, c
end subroutine

subroutine private_value_stays_inside
  integer :: t, c(4), i
  t = 1
  !$omp parallel private(t)
  t = 2
  !$omp end parallel
  do i = 1, 4
    c(i) = t
  end do
  print *, c
end subroutine

subroutine default_private_keeps_value
  integer :: t, c(4), i
  t = 17
  !$omp parallel default(private)
  t = 2
  !$omp end parallel
  do i = 1, 4
    c(i) = t
  end do
  print *, c
end subroutine

subroutine task_copies_value
  integer :: t, c(4), i
  t = 19
  !$omp task
  t = 2
  !$omp end task
  !$omp taskwait
  do i = 1, 4
    c(i) = t
  end do
  print *, c
end subroutine

subroutine counter_of_parallel_do
  integer :: c(4), i
  i = 23
  !$omp parallel do
  do i = 1, 4
    c(i) = i
  end do
  print *, c, i
end subroutine

subroutine section_reads_old_value
  integer :: c(4), i, t
  do i = 1, 4
    t = 3*i
    c(i) = t
  end do
  !$omp parallel default(private)
  t = 0
  do i = 1, 2
  end do
  !$omp end parallel
  print *, c, t, i
end subroutine

program cases
  call goto_in_region
  call while_in_task
  call while_in_sections
  call while_in_parallel_do
  call counter_leaves_region
  call dead_loop_in_region
  call default_none
  call private_in_callee
  call private_beside_callee
  call default_private
  call read_by_clause
  call last_private
  call conditional_line
  call orphaned_loop
  call atomic_update
  call workshare
  call after_region
  call private_value_stays_inside
  call default_private_keeps_value
  call task_copies_value
  call counter_of_parallel_do
  call section_reads_old_value
end program
