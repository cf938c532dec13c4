template <class T> __attribute__((noinline)) T clamped(T value, T most)
{
    return value > most ? most : value;
}

long measure(long rounds);
