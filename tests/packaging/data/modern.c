/* C23, which gcc 15 takes by default. */
bool is_cleared = false;

void clear(double a[90][90])
{
    for (int j = 0; j < 90; j++)
        for (int i = 0; i < 90; i++)
            a[i][j] = 0;
    is_cleared = true;
}
