/* images SEED SIDE ROUNDS: draws a picture, saves it in four formats, and loads each ROUNDS times.
 * The seed decides the shapes, their textures and the JPEG quality. */
#include <stdio.h>
#include <stdlib.h>

#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

static unsigned roll(unsigned *dice, unsigned sides)
{
    *dice = *dice * 1664525 + 1013904223;
    return (*dice >> 8) % sides;
}

static void draw_disc(unsigned char *pixels, int side, unsigned *dice)
{
    int cx = roll(dice, side), cy = roll(dice, side), radius = 4 + roll(dice, side / 3);
    unsigned colour = roll(dice, 1 << 24), grain = 1 << roll(dice, 5), slope = roll(dice, 3);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            for (int c = 0; c < 3 && (x - cx) * (x - cx) + (y - cy) * (y - cy) < radius * radius;
                 c++)
                pixels[3 * (y * side + x) + c] =
                    (colour >> 8 * c) + slope * (x + c * y) / 4 + roll(dice, grain);
}

static void save(void *stream, void *bytes, int size)
{
    fwrite(bytes, 1, size, stream);
}

int main(int count, char **words)
{
    if (count != 4)
        return 2;
    unsigned dice = atoi(words[1]);
    int side = atoi(words[2]), rounds = atoi(words[3]);
    unsigned char *pixels = calloc(side * side, 3);
    for (int i = 0; i < 20; i++)
        draw_disc(pixels, side, &dice);
    for (int format = 0; format < 4; format++) {
        char *file = NULL;
        size_t size = 0;
        FILE *stream = open_memstream(&file, &size);
        if (format == 0)
            stbi_write_png_to_func(save, stream, side, side, 3, pixels, 0);
        else if (format == 1)
            stbi_write_jpg_to_func(save, stream, side, side, 3, pixels, 70 + roll(&dice, 20));
        else if (format == 2)
            stbi_write_tga_to_func(save, stream, side, side, 3, pixels);
        else
            stbi_write_bmp_to_func(save, stream, side, side, 3, pixels);
        fclose(stream);
        unsigned sum = 0;
        for (int round = 0; round < rounds; round++) {
            int width, height, channels;
            stbi_uc *loaded =
                stbi_load_from_memory((stbi_uc *)file, size, &width, &height, &channels, 4);
            for (int i = round; i < 4 * width * height; i += rounds)
                sum = sum * 31 + loaded[i];
            stbi_image_free(loaded);
        }
        printf("%zu bytes, sum %u\n", size, sum);
        free(file);
    }
    free(pixels);
}
