#!/bin/bash
# Ranks on other nodes are out of reach, so whet stops before they start.
. "$(dirname "$0")/start.sh"

program
mkdir ../bin
for name in srun mpirun; do
    # shellcheck disable=SC2016 # a script
    printf '#!/bin/bash\nexec "${@: -1}"\n' >"../bin/$name"
    chmod +x "../bin/$name"
done
PATH=$SCRATCH/bin:$PATH
printf '# ours\nlocalhost slots=2\nnode17 slots=2\n' >hosts

refused() {
    run_status 1 whet profile "${@:2}"
    assert_contains stderr "$1"
    assert_contains stderr --unconfined
}
refused srun p.c --launcher 'srun -n 4'
refused node17 p.c --launcher 'mpirun --hostfile hosts'
refused node9 --build 'cc p.c' --run 'cd . && OMP_NUM_THREADS=1 mpirun -H localhost:2,node9 ./a.out'
SLURM_JOB_NUM_NODES=3 refused '3 nodes' p.c --launcher 'mpirun -n 4'
echo 'srun ./a.out; exit 0' >run.sh
refused srun --build 'cc p.c' --run 'sh run.sh'

SLURM_JOB_NUM_NODES=1 run whet profile p.c --launcher 'mpirun -H localhost'
run whet profile p.c --launcher srun --unconfined
