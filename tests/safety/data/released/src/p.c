#include <stdio.h>
#include <stdlib.h>
#define N 512
static double a[N][N], b[N][N], c[N][N];
static double work(double seed)
{
    for (int i = 0; i < N * N; i++)
        a[i / N][i % N] = b[i % N][i / N] = seed + i % 7;
    /* whet: checked sizes at run time; gave each iteration its own s; split the loops by statement;
       packed the operands and kept 6 x 32 of c[i][j] in registers */
    if (N >= 1 &&
        N <= 100000000 &&
        (double)N * N * N >= 524288) {
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                c[i][j] = 0;
        {
            enum { tile_rows = 6 };
            enum { tile_columns = 32 };
            enum { block_depth = 256 };
            enum { block_width = 8 * tile_columns };
            void *b_columns_block = NULL;
            b_columns_block =
                    malloc(sizeof(double) * (block_width / tile_columns) * block_depth *
                    tile_columns + 63);
            if (b_columns_block) {
                double (*restrict b_columns)[block_depth][tile_columns] =
                        (double (*)[block_depth][tile_columns])(void *)((char *)b_columns_block +
                        (-(size_t)b_columns_block & 63));
                for (int k_from = 0; k_from < N; k_from += block_depth) {
                    int k_to = k_from + block_depth < N ? k_from + block_depth : N;
                    for (int j_from = 0; j_from < N; j_from += block_width) {
                        int j_to = j_from + block_width < N ? j_from + block_width : N;
                        for (int k_at = k_from; k_at < k_to; k_at++)
                            for (int j_at = j_from; j_at < j_to; j_at += tile_columns) {
                                int panel = (j_at - j_from) / tile_columns;
                                if (j_at + tile_columns - 1 < N) {
                                    for (int column = 0; column < tile_columns; column++)
                                        b_columns[panel][k_at - k_from][column] =
                                                b[k_at][j_at + column];
                                } else {
                                    for (int column = 0; column < tile_columns; column++) {
                                        if (j_at + column < N)
                                            b_columns[panel][k_at - k_from][column] =
                                                    b[k_at][j_at + column];
                                        else
                                            b_columns[panel][k_at - k_from][column] = (double)0;
                                    }
                                }
                            }
                        for (int i_at = 0; i_at < N; i_at += tile_rows) {
                            double a_rows[tile_rows][block_depth];
                            for (int row = 0; row < tile_rows; row++)
                                for (int k_at = k_from; k_at < k_to; k_at++) {
                                    if (i_at + row < N)
                                        a_rows[row][k_at - k_from] = a[i_at + row][k_at];
                                    else
                                        a_rows[row][k_at - k_from] = (double)0;
                                }
                            for (int j_at = j_from; j_at < j_to; j_at += tile_columns) {
                                int panel = (j_at - j_from) / tile_columns;
                                {
                                    double sums[tile_rows][tile_columns];
                                    if (j_at + tile_columns - 1 < N && i_at + tile_rows - 1 < N) {
                                        #pragma GCC unroll 6
                                        for (int row = 0; row < tile_rows; row++)
                                            #pragma omp simd simdlen(8)
                                            for (int column = 0; column < tile_columns; column++)
                                                sums[row][column] = c[i_at + row][j_at + column];
                                    } else {
                                        for (int row = 0; row < tile_rows; row++)
                                            for (int column = 0; column < tile_columns; column++) {
                                                if (j_at + column < N && i_at + row < N)
                                                    sums[row][column] =
                                                            c[i_at + row][j_at + column];
                                                else
                                                    sums[row][column] = (double)0;
                                            }
                                    }
                                    for (int k_at = k_from; k_at < k_to; k_at++)
                                        #pragma GCC unroll 6
                                        for (int row = 0; row < tile_rows; row++)
                                            #pragma GCC unroll 4
                                            for (int part = 0; part < tile_columns; part += 8)
                                                #ifdef __clang__
                                                #pragma clang loop vectorize(assume_safety) vectorize_width(8) unroll(disable) interleave_count(1)
                                                #else
                                                #pragma omp simd simdlen(8)
                                                #endif
                                                for (int column = part; column < part + 8; column++)
                                                    sums[row][column] +=
                                                            a_rows[row][k_at - k_from] *
                                                            b_columns[panel][k_at - k_from][column];
                                    if (j_at + tile_columns - 1 < N && i_at + tile_rows - 1 < N) {
                                        #pragma GCC unroll 6
                                        for (int row = 0; row < tile_rows; row++)
                                            #pragma omp simd simdlen(8)
                                            for (int column = 0; column < tile_columns; column++)
                                                c[i_at + row][j_at + column] = sums[row][column];
                                        #if defined __clang__ && defined __AVX512F__ /* or it would split 64-byte vectors */
                                        { char whet_wide __attribute__((vector_size(64))); __asm__("" : "=v"(whet_wide)); }
                                        #endif
                                    } else {
                                        for (int row = 0; row < tile_rows; row++)
                                            for (int column = 0; column < tile_columns; column++) {
                                                if (j_at + column < N && i_at + row < N)
                                                    c[i_at + row][j_at + column] =
                                                            sums[row][column];
                                            }
                                    }
                                }
                            }
                        }
                    }
                }
            } else {
                for (int i = 0; i < N; i++)
                    for (int j = 0; j < N; j++)
                        for (int k = 0; k < N; k++)
                            c[i][j] += a[i][k] * b[k][j];
            }
            free(b_columns_block);
        }
    } else {
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                double s = 0;
                for (int k = 0; k < N; k++)
                    s += a[i][k] * b[k][j];
                c[i][j] = s;
            }
    }
    return c[5][7] + c[N - 1][N - 1];
}
int main(void) { printf("%f\n", work(1)); return 0; }
