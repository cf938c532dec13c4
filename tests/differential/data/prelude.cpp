
struct Pair {
  double re, im;
  Pair &operator+=(const Pair &other) { re += other.re; im += other.im; return *this; }
  double norm() const { return re * re + im * im; }
};
inline Pair operator+(Pair one, Pair other) { return {one.re + other.im, one.im + other.re}; }
inline Pair operator*(const Pair &one, double by) { return {one.re * by, one.im * by}; }

class Matrix {
public:
  Matrix(double *cells, int length) : cells(cells), length(length) {}
  double &operator()(int row, int column) const { return cells[row * length + column]; }
  int columns() const { return length; }
private:
  double *cells;
  int length;
};

struct Buffer {
  double small[SIDE + 1] = {1, 2, 3}, *data;
  Buffer() : data(small + 1) {}
};
struct Tally {
  double &sum;
  explicit Tally(double &sum) : sum(sum) {}
  ~Tally() { sum += 1; }
  void add(double value) { sum = sum * 0.5 + value; }
};

inline double weight(int value) { return value + 1; }
namespace num {
typedef float real;
const double bias = 0.375;
inline double weight(double value) { return value * 0.7; }
inline double weight(float value) { return value * 0.2; }
inline double weighed(double value) { double t = weight(value); return t + bias; }
inline void weigh(float value, double &result) { real third = value / 3; result = weight(third); }
}
namespace other {
using num::weight;
inline double through(double value) { double t = weight(value); return t; }
}
template <class T> T squared(T value) { T product = value * value; return product; }
template <> inline float squared(float value) { return value + value; }
template <int By> double scaled(double value) { return value / By; }
inline double shifted(double value, double by = bias) { value += by; return value; }
inline void average(double &into, const double &from) { into *= 0.5; into += from * 0.5; }
inline double &larger(double &one, double &two) { return one > two ? one : two; }
