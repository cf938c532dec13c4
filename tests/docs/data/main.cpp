#include "svd.h"

int main()
{
    static float a[40][40];
    clear(a);
}
