// run: analyze --json --routine skewed
// expect: json [.loops[] | [.counter, .depth, .parallel]] == [["i", 1, false], ["j", 2, true]]
// expect: json .loops[0].line == 32 and (.loops[0].reasons[0] | test("grid"))
// expect: json .loops[1] | .reasons == [] and .vectorizable and .dependences == []
// expect: json .loops[0].dependences | map([.kind, .variable, .direction, .distance]) == [["flow", "grid", ["<", ">"], [1, -2]]]
// run: analyze --json --routine kinds
// expect: json .loops[0].dependences | map([.kind, .variable, .source.line, .sink.line, .distance[0], .carried]) | sort == [["anti", "y", 40, 41, 3, true], ["flow", "x", 40, 41, 0, false], ["output", "z", 43, 42, 1, true]]
// expect: json .loops[0].remedies | any(.name == "distribute" and .parallel > 0)
// run: analyze --routine kinds
// expect: contains anti dependence: y[i + 3] (line 40) -> y[i] (line 41), direction (<), distance (3)
// expect: contains to unblock it: --passes distribute gives
// run: analyze --json --routine kinds --passes distribute
// expect: json (.loops | length > 1) and (.loops | any(.parallel))
// run: analyze --json --routine sums
// expect: json [.loops[] | [.parallel, .reductions]] == [[true, ["count"]], [false, []]]
// expect: json .loops[1].remedies | any(.name == "--reassociate")
// run: analyze --json --routine pointers
// expect: json .loops[0] | .parallel and .private == ["t"] and .checks[-1] == "from and to do not overlap" and (.dependences | length) == 1
// run: analyze --json --routine opaque
// expect: json .loops[0] | (.parallel | not) and (.reasons[0] | test("report"))
// expect: json .loops[1] | .counter == null and (.parallel | not) and (.reasons | length == 1)
// run: analyze --line 3
// expect: error no loop starts on line 3
// run: analyze --routine skewd
// expect: error did you mean 'skewed'?

static double grid[99][99], x[99], y[99], z[99];
void report(double value);

void skewed(int n)
{
    for (int i = 1; i < n; i++)
        for (int j = 0; j < 90; j++)
            grid[i][j] = grid[i - 1][j + 2];
}

void kinds(int n)
{
    for (int i = 0; i < n; i++) {
        x[i] = y[i + 3];
        y[i] = x[i];
        z[i] = 1;
        z[i + 1] = 2;
    }
}

double sums(int n)
{
    int count = 0;
    double total = 0;
    for (int i = 0; i < n; i++)
        count += x[i] > 0;
    for (int i = 0; i < n; i++)
        total += x[i];
    return total / count;
}

void pointers(int n, double *to, const double *from)
{
    double t;
    for (int i = 0; i < n; i++) {
        t = from[i];
        to[i] = t * t;
    }
}

void opaque(int n)
{
    for (int i = 0; i < n; i++)
        report(x[i]);
    while (x[0] > 1)
        x[0] /= 2;
}
