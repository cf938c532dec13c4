namespace model {
int calls;

double step(double x)
{
    return x / 2;
}

double step(int x)
{
    return x + calls++;
}
}
