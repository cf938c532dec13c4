#undef NEXT
#define CASE(name) DO_##name:
#define NEXT FETCH(); goto *table[op];
static const void *const table[] = {&&DO_ADD, &&DO_TWICE, &&DO_STOP};
