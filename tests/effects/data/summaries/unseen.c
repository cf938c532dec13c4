double namesake(double x)
{
    static double last;
    return last += x;
}
