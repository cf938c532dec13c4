// Methods are analysed and inlined as functions are, unless the caller may not name what they use.
// run: apply --passes inline
// expect: fired inline 6
// expect: contains bodies[i].speed += 
// expect: refused output-invalid
// expect: contains shape->grow(
// run: apply --passes 'unroll(factor=2)'
// expect: contains bodies[i + 1].kick(
// expect: contains this->relax(i + 1)
// run: analyze --json
// expect: json [.loops[] | select(.routine == "kicks") | .parallel] == [true]
#include <cstdio>
#include <vector>

struct Body {
    double place, speed;
    int kicks;
    std::vector<double> trace;
    void kick(double by)
    {
        speed += by;
        kicks++;
    }
    void pull(Body &other, double by = 0.5)
    {
        other.kick(-by * place);
        kick(by * other.speed);
    }
    double &slot(int k)
    {
        kicks++;
        return k % 2 ? place : speed;
    }
    double energy() const;
};

double Body::energy() const
{
    double sum = speed * speed;
    for (unsigned k = 0; k < trace.size(); k++)
        sum += trace[k];
    return sum;
}

class Rod {
  public:
    void relax(int i)
    {
        double mean = (heat[i - 1] + heat[i + 1]) / 2;
        heat[i] = mean;
    }
    double sweep(int n)
    {
        for (int i = 1; i < n; i++)
            relax(i);
        return heat[3];
    }

  private:
    double heat[9] = {1, 5, 2, 7, 1, 8, 2, 8, 1};
};

struct Shape {
    double size = 1;
    virtual void grow(double by) { size += by; }
};

struct Cube : Shape {
    void grow(double by) override { size += 3 * by; }
};

struct Heavy : Body {
    double speed = 100;
};

static void kicks(Body *bodies, int n)
{
    for (int i = 0; i < n; i++)
        bodies[i].kick(i);
}

int main()
{
    Body bodies[4] = {{1, 2, 0, {1, 2}}, {3, 4, 0, {}}, {5, 6, 0, {3}}, {7, 8, 0, {}}};
    Rod rod;
    Cube cube;
    Heavy heavy{};
    Shape *shape = &cube;
    Body *last = &bodies[3];
    double s = rod.sweep(8);
    kicks(bodies, 3);
    for (int i = 0; i < 4; i++) {
        bodies[i].pull(bodies[1], 0.25);
        last->kick(last->speed);
        bodies[bodies[0].kicks % 4].pull(bodies[0], 2);
        s += bodies[i].energy();
        bodies[i].slot(i) += 1;
        rod.relax(i + 1);
        shape->grow(s);
        heavy.kick(1);
    }
    for (const Body &body : bodies)
        std::printf("%a %a %d\n", body.place, body.speed, body.kicks);
    std::printf("%a %a %a %a %a\n", s, rod.sweep(2), cube.size, heavy.speed, heavy.Body::speed);
}
