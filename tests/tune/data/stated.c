/* A nest that can be tiled only because of what the user states. In Latin-1: café. */
void spread(int n, double *x, const int *place)
{
#pragma whet independent(i)
    for (int i = 0; i < n; i++) {
#pragma whet independent(j)
        for (int j = 0; j < n; j++)
            x[place[i * n + j]] += i;
    }
}
