heat: plate.f90 main.f90
	$(FC) -O2 -c plate.f90
	$(FC) -O2 main.f90 plate.o -o $@
