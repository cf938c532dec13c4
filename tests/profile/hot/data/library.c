#include "busy.h"

double in_library(void)
{
    for (double end = soon(); used() < end;)
        for (int i = 1; i < COUNT; i++)
            cells[i] = 1 / (cells[i - 1] + 4);
    return cells[9];
}
