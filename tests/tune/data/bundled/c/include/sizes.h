enum { SIDE = 128 };
