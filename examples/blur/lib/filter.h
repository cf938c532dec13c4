#ifndef FILTER_H
#define FILTER_H

#ifdef __cplusplus
extern "C" {
#endif

/* Blurs a square image vertically; the rows at its top and bottom are not written. */
void blur_columns(int n, const float *image, float *blurred);

#ifdef __cplusplus
}
#endif

#endif
