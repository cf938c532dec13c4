static int calls;

static double namesake(double x)
{
    return x * x;
}

double square(double x)
{
    return namesake(x);
}

double counted(double x)
{
    return x + calls++;
}
