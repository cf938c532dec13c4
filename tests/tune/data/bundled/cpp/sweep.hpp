constexpr int side = 128;

template <class T> void sweep(T (*grid)[side], int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            grid[i][j] += i + j;
}
