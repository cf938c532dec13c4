/* Whether the loop and its functions are still those that were compiled. */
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

static int after_comment(Reader *reader, int c)
{
    for (bool is_comment = c == '%' || c == '#'; is_comment && c != '\n' && c != EOF;)
        c = next_character(reader);
    return c;
}

/* FNV-1a of the next statement, or of a line of it, without its blanks; 0 at the end. After a
 * quote, what looks like a comment may be a text. */
static uint32_t next_piece(Reader *reader)
{
    int c = ';';
    while (c == ';' || c == ',' || c == '\n')
        c = after_comment(reader, next_character(reader));
    bool has_quote = false;
    uint32_t sum = 2166136261U;
    if (c == EOF)
        return 0;
    for (int depth = 0; c != EOF && c != '\n' && (depth > 0 || (c != ';' && c != ','));
         c = has_quote ? next_character(reader) : after_comment(reader, next_character(reader))) {
        has_quote |= c == '"' || c == '\'';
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

/* Whether the statements stand in a row somewhere in the file. New ones may come between once whet
 * has rewritten one. */
static bool has_passage(const char *path, const uint32_t *pieces)
{
    Reader reader = {.file = fopen(path, "rb")};
    size_t found = 0;
    if (!reader.file)
        return false;
    for (uint32_t sum = next_piece(&reader); sum && pieces[found]; sum = next_piece(&reader)) {
        if (sum != pieces[found] && !reader.is_rewritten)
            found = 0;
        reader.is_rewritten &= found > 0;
        found += sum == pieces[found];
    }
    fclose(reader.file);
    return pieces[found] == 0;
}

static const mxArray *file_of(const char *function)
{
    if (strchr(function, '.')) /* in a package */
        return exchange_call("which", 1, (mxArray *[]){mxCreateString(function)});
    mxArray *handle = exchange_handle(function);
    return mxGetField(exchange_call("functions", 1, &handle), 0, "file");
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctime == b->st_ctime;
}

void sources_check(const Callee *callees)
{
    static struct stat checked[MOST_REMEMBERED];
    const mxArray *own =
        exchange_call("mfilename", 1, (mxArray *[]){mxCreateString("fullpathext")});
    for (int i = 0; callees[i].name; i++) {
        char path[LONGEST_PATH] = "";
        struct stat status;
        bool is_own = !*callees[i].name;
        const mxArray *file = is_own ? own : file_of(callees[i].name);
        if (!file || mxGetString(file, path, sizeof path) != 0 || stat(path, &status) != 0)
            m_hand_over("the file of the loop or of a function is not found");
        if (i < MOST_REMEMBERED && is_same_file(&status, &checked[i]))
            continue;
        if (!(is_own ? has_passage : has_pieces)(path, callees[i].pieces))
            m_hand_over(is_own ? "the loop, or a function or handle in its file, has been edited"
                               : "a function has been edited since the loop was compiled");
        if (i < MOST_REMEMBERED)
            checked[i] = status;
    }
}
