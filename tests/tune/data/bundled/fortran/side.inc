  integer, parameter :: side = 128
