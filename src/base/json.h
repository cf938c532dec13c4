/* Jansson, and strings for it. */
#ifndef WHET_BASE_JSON_H
#define WHET_BASE_JSON_H

#include <jansson.h>

/* A JSON string of bytes that need not be UTF-8. */
json_t *json_text(const char *bytes);

#endif
