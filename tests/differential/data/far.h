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
void far_fill(void *doubles, int count);
/* Copies up to 256 doubles to one of the last stretches of w, where they are compared. */
void far_keep(void *w, int stretch, const void *doubles, int count);
#ifdef __cplusplus
}
#endif
