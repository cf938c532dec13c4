/* pictures [ROUNDS]: encodes a picture in five formats, decodes each, and prints checksums. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#include "stb_image.h"
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

enum { SIDE = 256, FORMATS = 5, VALUES = SIDE * SIDE * 3 };

static struct File {
    unsigned char bytes[2 * VALUES];
    int size;
} files[FORMATS];
static unsigned char picture[VALUES];
static float radiance[VALUES];

static void append(void *context, void *bytes, int size)
{
    struct File *file = context;
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

int main(int count, char **arguments)
{
    unsigned noise = 1;
    for (int i = 0; i < VALUES; i++) {
        int x = i / 3 % SIDE, y = i / 3 / SIDE;
        noise = noise * 1103515245 + 12345;
        picture[i] = (x * (i % 3 + 1) + y * y / 64) / 2 + ((x / 32 + y / 32) % 2 ? noise >> 28 : 0);
        radiance[i] = picture[i] / 64.0f;
    }
    stbi_write_png_to_func(append, &files[0], SIDE, SIDE, 3, picture, 0);
    stbi_write_jpg_to_func(append, &files[1], SIDE, SIDE, 3, picture, 85);
    stbi_write_bmp_to_func(append, &files[2], SIDE, SIDE, 3, picture);
    stbi_write_tga_to_func(append, &files[3], SIDE, SIDE, 3, picture);
    stbi_write_hdr_to_func(append, &files[4], SIDE, SIDE, 3, radiance);
    for (int format = 0; format < FORMATS; format++) {
        unsigned sum = 0;
        for (int round = count > 1 ? atoi(arguments[1]) : 1; round > 0; round--) {
            int width, height, channels;
            unsigned char *pixels = stbi_load_from_memory(files[format].bytes, files[format].size,
                                                          &width, &height, &channels, 4);
            for (int i = 0; round == 1 && i < width * height * 4; i++)
                sum = sum * 31 + pixels[i];
            stbi_image_free(pixels);
        }
        printf("%u\n", sum);
    }
}
