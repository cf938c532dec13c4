! run: apply --passes keep-memory
! expect: refused not-expressible
! expect: remark MALLOC_TRIM_THRESHOLD_
program main
  real, allocatable :: work(:)
  allocate (work(9))
  work = 1
  print *, sum(work)
end
