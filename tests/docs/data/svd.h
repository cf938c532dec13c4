template <class T> void clear(T (&a)[40][40])
{
    for (int i = 0; i < 40; i++)
        for (int j = 0; j < 40; j++)
            a[j][i] = 0;
}
