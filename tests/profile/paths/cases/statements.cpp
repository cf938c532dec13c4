// run: paths -k 2 --json --flags -O0
// expect: json .skipped == [] and (.routines | map({(.name): .calls}) | add | .twice == 9 and .total == 2 and .risky == 4)
// expect: json .routines[] | select(.name == "total") | .loops[0].iterations == 9 and (.lines[] | select(.line == 19).count) == 5
// expect: json .routines[] | select(.name == "guarded") | (.lines | map({(.line | tostring): .count}) | add | ."37" == 2 and ."39" == 2)
// expect: json .routines[] | select(.name == "larger") | [.paths[].count] == [1]
extern "C" int printf(const char *, ...);

#define TWICE(x) (twice(x) > 0 ? 1 : 1)
static inline int twice(int x) { return 2 * x; }

template <class T, int N> int total(T (&values)[N])
{
    int sum = 0;
    for (auto &value : values) {
        int one = TWICE(sum);
        if (auto half = value / 2; half > 2)
            break;
        else if constexpr (sizeof(T) == 4)
            sum += one;
    }
    return sum;
}

static int risky(int i)
{
    if (i % 2)
        throw i;
    return i;
}

static int guarded()
{
    int sum = 0;
    for (int i = 0; i < 4; i++)
        try {
            sum += risky(i);
            continue;
        } catch (int thrown) {
            sum -= thrown;
        }
    return sum;
}

static int &larger(int &a, int &b) { return a > b ? a : b; }

int main()
{
    int small[] = {1, 2, 3, 4, 5, 6, 7}, sum = 0;
    long wide[] = {1, 2, 3};
    larger(sum, small[0]) = 0;
    printf("%d %d %d\n", total(small), total(wide), guarded());
}
