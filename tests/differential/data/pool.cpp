#include "pool.h"
#include "far.h"

template <class T> struct Copy {
  T *cells;
  std::vector<T> vector;
};

struct Pool::Held {
  double *matrices[3];
  Rows rows[3];
  Copy<double> doubles[2];
  Copy<float> floats[2];
  Copy<int> integers[2];
};

template <class T> static std::vector<T> &copy_in(Copy<T> *copies, T *cells)
{
  Copy<T> &copy = copies[copies->cells && copies->cells != cells];
  copy = {cells, std::vector<T>(32)};
  memcpy(copy.vector.data(), cells, 32 * sizeof(T));
  return copy.vector;
}

template <class T> static void copy_out(Copy<T> *copies)
{
  for (int i = 0; i < 2 && copies[i].cells; i++)
    memcpy(copies[i].cells, copies[i].vector.data(), 32 * sizeof(T));
}

Pool::Pool() : held(new Held()) {}

Pool::~Pool()
{
  for (int i = 0; i < 3 && held->matrices[i]; i++)
    for (int row = 0; row < 32; row++)
      memcpy(held->matrices[i] + 32 * row, held->rows[i][row].data(), 32 * sizeof(double));
  copy_out(held->doubles);
  copy_out(held->floats);
  copy_out(held->integers);
  delete held;
}

Rows &Pool::rows(double *cells)
{
  int i = 0;
  while (held->matrices[i] && held->matrices[i] != cells)
    i++;
  held->matrices[i] = cells;
  held->rows[i] = Rows(32);
  for (int row = 0; row < 32; row++) {
    held->rows[i][row] = std::vector<double>(32);
    memcpy(held->rows[i][row].data(), cells + 32 * row, 32 * sizeof(double));
  }
  return held->rows[i];
}

std::vector<double> &Pool::vector(double *cells) { return copy_in(held->doubles, cells); }
std::vector<float> &Pool::vector(float *cells) { return copy_in(held->floats, cells); }
std::vector<int> &Pool::vector(int *cells) { return copy_in(held->integers, cells); }

std::vector<double> &exact_vector(int size)
{
  static std::vector<double> vector;
  vector = std::vector<double>(size);
  far_fill(vector.data(), size);
  return vector;
}

Rows &lower_triangle(int size)
{
  static Rows rows;
  rows = Rows(size);
  for (int row = 0; row < size; row++) {
    rows[row] = std::vector<double>(row + 1);
    far_fill(rows[row].data(), row + 1);
  }
  return rows;
}

void keep_rows(void *w, int stretch, const Rows &rows)
{
  for (unsigned row = 0; row < rows.size(); row++)
    far_keep((double *)w + 16 * row, stretch, rows[row].data(), rows[row].size());
}
