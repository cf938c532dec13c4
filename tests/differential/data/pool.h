// Containers for C++ kernels, made in another file so that no program has to compile that code.
#include <array>
#include <vector>

typedef std::vector<std::vector<double>> Rows;
typedef std::array<double, 32> Line;
typedef std::array<Line, 32> Square;

// Copies arrays into vectors, the same array into the same vector, and back when it ends.
class Pool {
public:
  Pool();
  ~Pool();
  Rows &rows(double *cells);
  std::vector<double> &vector(double *cells);
  std::vector<float> &vector(float *cells);
  std::vector<int> &vector(int *cells);
private:
  struct Held;
  Held *held;
};

// With no element to spare.
std::vector<double> &exact_vector(int size);
Rows &lower_triangle(int size);
void keep_rows(void *w, int stretch, const Rows &rows);
