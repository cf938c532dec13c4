// __func__ names the routine that it stands in.
// run: apply --passes inline
// expect: refused output-name
// expect: unchanged
#include <stdio.h>
#define HERE __func__
const char *places[2];
static void plain(int i)
{
    places[i] = __func__;
}
static void by_macro(int i)
{
    places[i] = HERE;
}
static void first(void)
{
    for (int i = 0; i < 1; i++)
        plain(i);
}
int main(void)
{
    first();
    for (int i = 1; i < 2; i++)
        by_macro(i);
    printf("%s %s\n", places[0], places[1]);
}
