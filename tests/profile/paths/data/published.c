/* `replay` takes the paths of D'Elia and Demetrescu's example: the first and the last are paths of
 * their own, and the stream says which of the other two is taken. */
static const int stream[] = {6, 2, 0, 0, 2, 2, 0, 0, 2, 2, 0, 0, 2, 3};

static int replay(void)
{
    int i = 0, sum = 0;
    do {
        if (stream[i] == 0)
            sum += 1;
        else
            sum += 2;
    } while (++i < 14);
    return sum;
}

int main(void)
{
    return replay() != 22;
}
