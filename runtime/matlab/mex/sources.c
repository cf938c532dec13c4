/* Whether the functions in other files are still those that were compiled into the loop. */
#include "internal.h"

enum { LONGEST_PATH = 4096, MOST_REMEMBERED = 64 };

typedef struct {
    FILE *file;
    uint64_t recent; /* the last characters */
    bool is_rewritten;
} Reader;

static int next_character(Reader *reader)
{
    int c = ' ';
    while ((c == ' ' || c == '\t' || c == '\r') && !feof(reader->file) && !ferror(reader->file))
        c = fgetc(reader->file);
    reader->recent = (reader->recent << 8) | (uint8_t)c;
    reader->is_rewritten |= (reader->recent & 0xffffffffffU) == 0x776865743aU; /* "whet:" */
    return feof(reader->file) || ferror(reader->file) ? EOF : c;
}

/* FNV-1a of the next statement, or of a line of it, without its blanks; 0 at the end. */
static uint32_t next_piece(Reader *reader)
{
    int c = ';';
    while (c == ';' || c == ',' || c == '\n') {
        c = next_character(reader);
        for (bool is_comment = c == '%' || c == '#'; is_comment && c != '\n' && c != EOF;)
            c = next_character(reader);
    }
    uint32_t sum = 2166136261U;
    if (c == EOF)
        return 0;
    for (int depth = 0; c != EOF && c != '\n' && (depth > 0 || (c != ';' && c != ','));
         c = next_character(reader)) {
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        sum = (sum ^ (uint32_t)c) * 16777619U;
    }
    return sum | 1;
}

/* Where whet has rewritten the file, the old statements stand among new ones. */
static bool has_pieces(const char *path, const uint32_t *pieces)
{
    Reader reader = {.file = fopen(path, "rb")};
    bool has_more = false;
    if (!reader.file)
        return false;
    for (uint32_t sum = next_piece(&reader); sum; sum = next_piece(&reader))
        if (sum == *pieces)
            pieces++;
        else
            has_more = true;
    fclose(reader.file);
    return *pieces == 0 && (!has_more || reader.is_rewritten);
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
        if (!has_pieces(path, callees[i].pieces))
            m_hand_over("a function has been edited since the loop was compiled");
        if (i < MOST_REMEMBERED)
            checked[i] = status;
    }
}
