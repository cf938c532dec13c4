# Heat spreading over a plate. Try, in this folder:
#
#     whet optimize --build make --run './heat plate.txt'

CFLAGS = -O3 -march=native -Iinclude
OBJECTS = src/main.o src/step.o

heat: $(OBJECTS)
	$(CC) -o $@ $(OBJECTS) -lm

$(OBJECTS): include/plate.h

clean:
	rm -f heat $(OBJECTS) profile.txt

.PHONY: clean
