/* Text files compiled into the program by whet_embed() in a folder's needs.cmake:
 *
 *     static const EmbeddedFile files[] = {
 *     #include "TABLE.inc"
 *     };
 */
#ifndef WHET_BASE_EMBEDDED_H
#define WHET_BASE_EMBEDDED_H

typedef struct {
    const char *name; /* without its folder */
    const char *text;
} EmbeddedFile;

#endif
