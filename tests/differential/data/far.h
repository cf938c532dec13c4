/* Routines and data that kernels reach in another file. */
#ifdef __cplusplus
extern "C" {
#endif
double fabs(double), sqrt(double), fmax(double, double), sin(double);
void *memcpy(void *, const void *, __SIZE_TYPE__);

extern double far_total, *far_watched;
double far_mix(double first, double second);
void far_part(double value, double *low, double *high);
void far_add(double value);
double far_read(void);
double far_next(const double *cell);
void far_scale(double *cells, int count, double by);
extern const int far_step[4];
double far_weighted(int which, double value);
double far_dot(const double *one, const double *other, int count);
int far_find(const double *cells, int count, double above);
double far_bump(double *cell);
void far_move(int *at, double *cell);
void far_rotate(double *to, const double *from);
static inline double near_norm(double along, double across)
{
  double squares[2] = {along * along, across * across};
  if (squares[0] > squares[1]) return squares[0];
  return squares[0] + squares[1];
}
void far_fill(void *doubles, int count);
/* Copies up to 256 doubles to one of the last stretches of w, where they are compared. */
void far_keep(void *w, int stretch, const void *doubles, int count);
#ifdef __cplusplus
}
#endif
