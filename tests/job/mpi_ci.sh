#!/bin/bash
# A program that mpirun starts is profiled, tuned and confirmed, though its ranks print in any order.
. "$(dirname "$0")/../support/lib.sh"
need mpicc mpirun
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

sed 's/^#define N 1024/#include <mpi.h>\n&/
     s/clock_t start/int rank; MPI_Init(0, 0); MPI_Comm_rank(MPI_COMM_WORLD, \&rank); &/
     s/add_index(round);/add_index(round + rank);/; s/round < 30/round < 100/
     s/return 0/return MPI_Finalize()/' "$HERE/data/columns.c" >ranks.c
run whet optimize --build 'mpicc -O1 ranks.c -o ranks' --run 'mpirun -n 2 ./ranks' --trials 2 --json
assert_json stdout '.changed and .nests[0].routine == "add_index" and .nests[0].elements_compared > 0'
