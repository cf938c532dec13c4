/* javascript FILE SIZE: runs a script's main(SIZE) in Duktape, and prints what it returns. */
#include <duktape.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words)
{
    static char text[1 << 16];
    FILE *file = count == 3 ? fopen(words[1], "r") : NULL;
    if (!file || fread(text, 1, sizeof text - 1, file) == 0)
        return 2;
    fclose(file);
    duk_context *context = duk_create_heap_default();
    duk_eval_string_noresult(context, text);
    duk_get_global_string(context, "main");
    duk_push_int(context, atoi(words[2]));
    int status = duk_pcall(context, 1);
    puts(duk_safe_to_string(context, -1));
    duk_destroy_heap(context);
    return status;
}
