/* Strings for Jansson, which takes UTF-8 only. */
#include "base/json.h"

#include <glib.h>

json_t *json_text(const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    return json_string(text);
}
