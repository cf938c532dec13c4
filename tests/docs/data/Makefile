app: solver.c
	$(CC) -O2 solver.c -o app
