// The output opens with what the paths show, and names methods by their classes.
// run: paths -k 8 --flags -O0
// expect: contains conclusions.cpp:20 in mesh::Grid::sweep: the branch repeats
// expect: contains conclusions.cpp:29 in Box::sweep: the branch is true in
// expect: contains And 2 more; --routine NAME shows one
// run: paths --flags -O0 --routine Grid::sweep --json
// expect: json [.routines[] | [.name, .qualified_name]] == [["sweep", "mesh::Grid::sweep"]]
// run: paths --flags -O0 --routine '*'
// expect: contains Counter::~Counter: 1 call
namespace mesh {
struct Grid {
    int sweep(int n) const;
};

int Grid::sweep(int n) const
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        /* One in three. */
        if (i % 3 == 0)
            sum++;
    return sum;
}
} // namespace mesh

template <class T> struct Box {
    T sweep(T n, T state) {
        for (T i = 0; i < n; i++)
            if ((state = state * 1103515245 + 12345) >> 16 & 1)
                state++;
        return state;
    }
};

struct Counter {
    int value;
    Counter() : value(1) {}
    ~Counter() { value = 0; }
    int operator()() const { return value; }
    int twice() const { return 2 * value; }
};

int main()
{
    Counter counter;
    Box<unsigned>().sweep(3000, 1);
    return mesh::Grid().sweep(3000) + counter() + counter.twice() != 1003;
}
