/* Memory that is reached as two types. */
// run: apply --passes 'reverse'
// expect: fired reverse
// run: apply --passes 'scalar-replace'
// expect: fired scalar-replace
// run: apply --passes 'distribute'
// expect: fired distribute
#include <stdio.h>
#include <string.h>
#define SHOW(value) printf("%s %g\n", __func__, (double)(value))
#define ANY_TYPE __attribute__((__may_alias__))
typedef unsigned ANY_TYPE word;
typedef word renamed;
typedef struct ANY_TYPE { int bits; } Box;
typedef union { float real[5]; int whole[5]; } Both;
static void *volatile hidden;

static void through_macro(void)
{
    float f[5] = {0};
    double out[4];
    hidden = f;
    word *p = hidden;
    for (int i = 0; i < 4; i++) {
        p[i + 1] = 0x40000000;
        out[i] = f[i];
    }
    SHOW(out[1] + out[2] + f[1]);
}

static void second_typedef(void)
{
    float f[5] = {0};
    double out[4];
    hidden = f;
    renamed *p = hidden;
    for (int i = 0; i < 4; i++) {
        p[i + 1] = 0x40000000;
        out[i] = f[i];
    }
    SHOW(out[1] + out[2] + f[1]);
}

static void structure(void)
{
    float f[5] = {0};
    double out[4];
    hidden = f;
    Box *p = hidden;
    for (int i = 0; i < 4; i++) {
        p[i + 1].bits = 0x40000000;
        out[i] = f[i];
    }
    SHOW(out[1] + out[2] + f[1]);
}

static void fixed_read(void)
{
    float f[5] = {0};
    double out[4];
    hidden = f;
    word *p = hidden;
    for (int i = 0; i < 4; i++) {
        p[i] = 0x40000000;
        out[i] = f[1] * 3;
    }
    SHOW(out[1] + out[2] + f[1]);
}

static void bytes(void)
{
    float f[5] = {0};
    double out[4];
    hidden = f;
    unsigned char *p = hidden;
    for (int i = 0; i < 4; i++) {
        p[4 * i + 7] = 0x40;
        out[i] = f[i];
    }
    SHOW(out[1] + out[2] + f[1]);
}

static void union_members(void)
{
    float f[5] = {0};
    double out[4];
    hidden = f;
    Both *p = hidden;
    for (int i = 0; i < 4; i++) {
        p->whole[i + 1] = 0x40000000;
        out[i] = p->real[i];
    }
    SHOW(out[1] + out[2] + f[1]);
}

static void union_and_pointer(void)
{
    float f[5] = {0};
    double out[4];
    hidden = f;
    Both *p = hidden;
    for (int i = 0; i < 4; i++) {
        p->whole[i + 1] = 0x40000000;
        out[i] = f[i];
    }
    SHOW(out[1] + out[2] + f[1]);
}

int main(void)
{
    through_macro();
    second_typedef();
    structure();
    fixed_read();
    bytes();
    union_members();
    union_and_pointer();
    return 0;
}
