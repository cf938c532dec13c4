/* Whether the functions in other files are still those that were compiled into the loop. */
#include "internal.h"

enum { LONGEST_PATH = 4096, MOST_REMEMBERED = 64 };

/* FNV-1a of the next line that is neither blank nor a comment, without its blanks; 0 at the end. */
static uint32_t next_line(FILE *file, bool *is_rewritten)
{
    while (!feof(file) && !ferror(file)) {
        uint32_t sum = 2166136261U;
        uint64_t recent = 0;
        int first = 0, c = 0;
        while ((c = fgetc(file)) != EOF && c != '\n') {
            if (c == ' ' || c == '\t' || c == '\r')
                continue;
            first = first ? first : c;
            sum = (sum ^ (uint32_t)c) * 16777619U;
            recent = (recent << 8) | (uint64_t)c;
            *is_rewritten |= (recent & 0xffffffffffU) == 0x776865743aU; /* "whet:" */
        }
        if (first && first != '%' && first != '#')
            return sum | 1;
    }
    return 0;
}

/* Where whet has rewritten the file, the old lines stand among new ones. */
static bool has_lines(const char *path, const uint32_t *lines)
{
    FILE *file = fopen(path, "rb");
    bool is_rewritten = false, has_more = false;
    if (!file)
        return false;
    for (uint32_t sum = next_line(file, &is_rewritten); sum; sum = next_line(file, &is_rewritten))
        if (sum == *lines)
            lines++;
        else
            has_more = true;
    fclose(file);
    return *lines == 0 && (!has_more || is_rewritten);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctime == b->st_ctime;
}

void sources_check(const Callee *callees)
{
    static struct stat checked[MOST_REMEMBERED];
    for (int i = 0; callees[i].name; i++) {
        char path[LONGEST_PATH] = "";
        struct stat status;
        mxArray *handle = exchange_handle(callees[i].name);
        const mxArray *file = mxGetField(exchange_call("functions", 1, &handle), 0, "file");
        if (!file || mxGetString(file, path, sizeof path) != 0 || stat(path, &status) != 0)
            m_hand_over("the file of a function is not found");
        if (i < MOST_REMEMBERED && is_same_file(&status, &checked[i]))
            continue;
        if (!has_lines(path, callees[i].lines))
            m_hand_over("a function has been edited since the loop was compiled");
        if (i < MOST_REMEMBERED)
            checked[i] = status;
    }
}
