double table[8];
