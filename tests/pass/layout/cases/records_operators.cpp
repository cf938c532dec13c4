// Operators, constructors and methods of small classes are read in place.
// run: apply --passes split-records
// expect: fired split-records 8
// expect: contains double d_x = bodies[j].pos.x - bodies[i].pos.x;
// expect: contains z_re =
// expect: contains s_v2 =
// expect: lacks Vec3 d
// run: apply --passes 'unroll(factor=2)'
// expect: fired unroll
// run: apply --passes interchange
// expect: fired interchange
#include <cmath>
#include <cstdio>
#include <vector>

struct Vec3 {
    double x = 0, y = 0, z = 0;
    Vec3 &operator+=(const Vec3 &o) { x += o.x; y += o.y; z += o.z; return *this; }
    Vec3 &operator*=(double s) { x *= s; y *= s; z *= s; return *this; }
    Vec3 operator-() const { return {-x, -y, -z}; }
    double norm() const { double square = x * x + y * y + z * z; return std::sqrt(square); }
};
inline Vec3 operator-(const Vec3 &a, const Vec3 &b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator+(Vec3 a, const Vec3 &b) { return a += b; }
inline Vec3 operator*(double s, const Vec3 &a) { return Vec3{s * a.x, s * a.y, s * a.z}; }
inline double dot(const Vec3 &a, const Vec3 &b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(const Vec3 &a, const Vec3 &b)
{
    Vec3 r;
    r.x = a.y * b.z - a.z * b.y;
    r.y = a.z * b.x - a.x * b.z;
    r.z = a.x * b.y - a.y * b.x;
    return r;
}
inline Vec3 clamped(const Vec3 &a, double most)
{
    const double length = a.norm();
    if (length <= most)
        return a;
    return (most / length) * a;
}

class Complex {
public:
    float re, im;
    Complex(float r = 0, float i = 0) : re(r), im(i) {}
    Complex(const Complex &o) : re(o.re), im(o.im) {}
    Complex &operator=(const Complex &o) { re = o.re; im = o.im; return *this; }
    ~Complex() {}
    Complex operator*(const Complex &o) const { return Complex(re * o.re - im * o.im, re * o.im + im * o.re); }
    Complex operator+(const Complex &o) const { return {re + o.re, im + o.im}; }
};

template <class T, int N> struct Tuple {
    T v[N];
    T &operator[](int k) { return v[k]; }
    const T &operator[](int k) const { return v[k]; }
    Tuple operator+(const Tuple &o) const
    {
        Tuple r;
        for (int k = 0; k < N; k++)
            r[k] = v[k] + o[k];
        return r;
    }
};

struct Body { Vec3 pos, acc; double mass; int id; };

void forces(std::vector<Body> &bodies)
{
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        Vec3 a;
        for (std::size_t j = 0; j < bodies.size(); ++j) {
            if (i == j) continue;
            const Vec3 d = bodies[j].pos - bodies[i].pos;
            double r2 = dot(d, d) + 0.01;
            a += (bodies[j].mass / (r2 * std::sqrt(r2))) * d;
        }
        bodies[i].acc = a;
    }
}

// The result is an operand too.
void spin(int n, Vec3 *p, const Vec3 &axis)
{
    for (int i = 0; i < n; i++) {
        Vec3 v = p[i];
        v = cross(v, axis);
        v *= v.x;
        p[i] = cross(p[i], v) + -v;
    }
}

Vec3 total(int n, const Vec3 *p)
{
    Vec3 sum{1};
    for (int i = 0; i < n; i++)
        if (i > 0 && (p[i] - p[i - 1]).norm() > 0.5)
            sum += clamped(p[i], 2.0);
    return sum;
}

void pick(int n, Vec3 *p)
{
    for (int i = 1; i < n; i++) {
        auto larger = p[i].x > p[i - 1].x ? p[i] : 0.5 * p[i - 1];
        p[i] = larger;
    }
}

void iterate(int n, Complex *out)
{
    for (int i = 0; i < n; i++) {
        Complex z, c(0.1 * i, -0.2);
        for (int k = 0; k < 3; k++)
            z = z * z + c + 0.125f;
        out[i] = z;
    }
}

void pairs(int n, Tuple<double, 3> *t)
{
    for (int i = 1; i < n; i++) {
        const auto &s = t[i] + t[i - 1];
        t[i][1] = s[0] * s[2];
    }
}

void swap_ends(int n, Body *b)
{
    for (int i = 0; i < n / 2; i++) {
        Body kept = b[i];
        b[i] = b[n - 1 - i];
        b[n - 1 - i] = kept;
    }
}

void table(int n, const Vec3 *__restrict p, Vec3 (*__restrict out)[5])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            Vec3 d = p[i] - p[j];
            out[j][i] = 2.0 * d;
        }
}

void show(const Vec3 &v) { std::printf("%a %a %a\n", v.x, v.y, v.z); }

int main()
{
    for (int n = 0; n <= 5; n++) {
        std::vector<Body> b(n);
        Vec3 p[5], out[5][5];
        Complex c[5];
        Tuple<double, 3> t[5];
        for (int i = 0; i < n; i++) {
            p[i] = {0.3 * i, 1.0 / (i + 1), 1.7 - i * i};
            b[i].pos = p[i];
            b[i].mass = b[i].id = i + 1;
            t[i][0] = t[i][1] = t[i][2] = 0.7 * i;
        }
        forces(b);
        show(total(n, p));
        spin(n, p, p[0]);
        pick(n, p);
        iterate(n, c);
        pairs(n, t);
        swap_ends(n, b.data());
        table(n, p, out);
        for (int i = 0; i < n; i++) {
            show(b[i].acc), show(p[i]), show(out[i][n - 1]);
            std::printf("%d %a %a %a\n", b[i].id, c[i].re, c[i].im, t[i][1]);
        }
    }
}
