#define PLATE 1
