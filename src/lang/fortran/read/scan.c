/* Turns the physical lines of a file, in either source form, into logical lines. */
#include "base/files.h"
#include "lang/fortran/read/preprocess.h"

#include <string.h>

enum { DEEPEST_INCLUDE = 16, MOST_INCLUDED_BYTES = 64 * 1024 * 1024, LONGEST_LABEL = 5 };

typedef struct {
    Arena *arena;
    ScannedFile *scanned;
    GHashTable *names;
    Preprocessor *preprocessor;
    Diag *diag;
    bool has_failed;
    int included_bytes;
} Scan;

/* One file, and the statement that is open in it. */
typedef struct {
    Scan *scan;
    const Source *source;
    Span included_at; /* in the main file */
    int depth;
    LogicalLine line;
    char quote;
    int hollerith;     /* characters still to come */
    int padding;       /* blanks that the last fixed-form line lacked */
    bool is_continued; /* the last free-form line ended in & */
    bool is_in_c_comment;
    bool may_be_interrupted;
    VECTOR(LogicalLine)
    waiting; /* lines that came after the open statement, or in the middle of it */
} File;

static void scan_file(File *file);

static void add_names(Scan *scan, const char *text, int size)
{
    g_autoptr(GString) word = g_string_new("");
    for (int i = 0; i <= size; i++) {
        if (i < size && line_is_name_letter(text[i]) && (word->len || !g_ascii_isdigit(text[i]))) {
            g_string_append_c(word, g_ascii_tolower(text[i]));
        } else if (word->len) {
            if (!g_hash_table_contains(scan->names, word->str))
                g_hash_table_add(scan->names, arena_strdup(scan->arena, word->str));
            g_string_truncate(word, 0);
        }
    }
}

static void fail(File *file, int at, const char *message)
{
    const Settings *settings = &file->scan->scanned->settings;
    Span physical = source_line_span(file->source, source_line(file->source, at));
    bool is_cut = settings->is_fixed && settings->columns &&
                  physical.end - physical.begin > settings->columns;
    if (!file->scan->has_failed)
        diag_error(file->scan->diag, (Span){file->source, at, at + 1}, "%s%s", message,
                   is_cut ? "; if the file has long lines, give the flag -ffixed-line-length-132"
                          : "");
    file->scan->has_failed = true;
}

static void add_line(File *file, LogicalLine line)
{
    Scan *scan = file->scan;
    if (file->depth) {
        line.is_included = true;
        line.span = line.label_span = file->included_at;
    }
    VECTOR_PUSH(scan->arena, &scan->scanned->lines, line);
}

static void include(File *file, LogicalLine line, const char *name)
{
    Scan *scan = file->scan;
    const StringList *folders = &scan->scanned->settings.folders;
    const Source *source = NULL;
    bool has_room = file->depth < DEEPEST_INCLUDE && scan->included_bytes < MOST_INCLUDED_BYTES;
    for (int i = -1; has_room && i < folders->count && !source; i++) {
        const char *folder =
            i < 0 ? path_folder(scan->arena, file->source->path) : folders->items[i];
        const char *path = path_join(scan->arena, folder, name), *problem = NULL;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            source = source_load(scan->arena, path, &problem);
    }
    line.kind = LINE_INCLUDE;
    line.is_missing = !source;
    line.text = name;
    line.length = line.start = 0;
    add_line(file, line);
    if (!source)
        return;
    scan->included_bytes += MAX(source->size, MOST_INCLUDED_BYTES / 10000);
    scan_file(&(File){.scan = scan,
                      .source = source,
                      .included_at = file->depth ? file->included_at : line.span,
                      .depth = file->depth + 1});
}

static void check_brackets(File *file, const LogicalLine *line)
{
    const char *stray = line_find(line->text, "");
    if (*stray) {
        fail(file, line->glyphs[stray - line->text].at, "this bracket closes nothing");
        return;
    }
    for (int i = line->length - 1, depth = 0; i >= 0; i--) {
        depth += line->text[i] == ')' || line->text[i] == ']';
        if ((line->text[i] == '(' || line->text[i] == '[') && depth-- == 0) {
            fail(file, line->glyphs[i].at, "this bracket is not closed");
            return;
        }
    }
}

static void note_growth(Scan *scan, const LogicalLine *line)
{
    for (int i = 0; i < line->macros.count; i++) {
        const MacroUse *use = &line->macros.items[i];
        int known = GPOINTER_TO_INT(g_hash_table_lookup(scan->scanned->growth, use->name));
        g_hash_table_insert(scan->scanned->growth, (void *)use->name,
                            GINT_TO_POINTER(MAX(known, MAX(use->growth, 0) + 1)));
    }
}

static void finish_line(File *file, LogicalLine line)
{
    Scan *scan = file->scan;
    GlyphList glyphs = line.written;
    if (scan->scanned->settings.is_preprocessed) {
        glyphs = (GlyphList){0};
        line.is_interrupted |= !preprocessor_expand(scan->preprocessor, file->source, &line.written,
                                                    &glyphs, &line.macros);
        note_growth(scan, &line);
    }
    line_set_text(scan->arena, &line, &glyphs);
    add_names(scan, line.text, line.length);
    const char *name = line_after(line.text, "include\"\"");
    if (name && line.kind == LINE_CODE && !name[strspn(name, "\"")]) {
        GString *path = arena_string(scan->arena);
        for (int i = (int)strlen("include'"); i < line.length - 1; i++)
            g_string_append_c(path, line.glyphs[i].letter);
        include(file, line, path->str);
        return;
    }
    if (line.kind == LINE_CODE && !line.is_interrupted && !line_after(line.text, "format("))
        check_brackets(file, &line);
    add_line(file, line);
}

static int literal_start(const GlyphList *written)
{
    int first = written->count - 1;
    while (first > 0 && written->items[first - 1].is_literal)
        first--;
    return written->items[first].at;
}

static void close_line(File *file)
{
    LogicalLine line = file->line;
    if (file->quote && line.kind == LINE_CODE)
        fail(file, literal_start(&line.written), "this string is not closed");
    if (line.written.count)
        finish_line(file, line);
    for (int i = 0; i < file->waiting.count; i++)
        add_line(file, file->waiting.items[i]);
    file->line = (LogicalLine){0};
    file->quote = 0;
    file->hollerith = file->waiting.count = 0;
    file->is_continued = file->may_be_interrupted = false;
}

static bool starts_with(const GlyphList *written, const char *word)
{
    for (int i = 0; i < written->count && *word; i++)
        if (!g_ascii_isspace(written->items[i].letter) &&
            g_ascii_tolower(written->items[i].letter) != *word++)
            return false;
    return !*word;
}

/* At an H: if a count stands before it, makes that the start of a literal. */
static bool opens_hollerith(File *file)
{
    GlyphList *written = &file->line.written;
    int before = written->count - 1, first = written->count, count = 0;
    for (int scale = 1; before >= 0 && !written->items[before].is_literal; before--) {
        char letter = written->items[before].letter;
        if (g_ascii_isspace(letter))
            continue;
        if (!g_ascii_isdigit(letter) || scale > 1000)
            break;
        count += scale * (letter - '0');
        scale *= 10;
        first = before;
    }
    if (count == 0 || before < 0)
        return false;
    char letter = written->items[before].letter;
    if (!strchr("(,/=.", letter) && !(letter == '*' && starts_with(written, "data")) &&
        !(file->line.label && starts_with(written, "format(")))
        return false;
    for (; first < written->count; first++)
        written->items[first].is_literal = true;
    file->hollerith = count;
    return true;
}

static void add_character(File *file, int at, char letter)
{
    LogicalLine *line = &file->line;
    bool is_literal = true;
    if (file->hollerith)
        file->hollerith--;
    else if (file->quote)
        file->quote = letter == file->quote ? 0 : file->quote;
    else if (letter == '\'' || letter == '"')
        file->quote = letter;
    else
        is_literal = g_ascii_tolower(letter) == 'h' && opens_hollerith(file);
    if (is_literal || !g_ascii_isspace(letter))
        line->span = span_join(line->span, (Span){file->source, at, at + 1});
    if (line->span.source)
        VECTOR_PUSH(file->scan->arena, &line->written, (Glyph){at, letter, is_literal, false});
}

static void add_comment(File *file, int begin, int end)
{
    if (!file->depth)
        VECTOR_PUSH(file->scan->arena, &file->scan->scanned->comments,
                    (Span){file->source, begin, end});
}

static void add_label_digit(File *file, int at)
{
    LogicalLine *line = &file->line;
    if (line->label >= 10000)
        fail(file, at, "a label has at most five digits");
    else
        line->label = line->label * 10 + file->source->text[at] - '0';
    line->label_span = span_join(line->label_span, (Span){file->source, at, at + 1});
}

static int skip_blanks(const char *text, int at, int end)
{
    while (at < end && g_ascii_isspace(text[at]))
        at++;
    return at;
}

/* Returns how many characters at `at` belong to a comment of the preprocessor's. */
static int c_comment_length(File *file, int at)
{
    const char *text = file->source->text + at;
    bool is_open = file->is_in_c_comment;
    if (!is_open &&
        (file->quote || file->hollerith || !file->scan->scanned->settings.is_preprocessed))
        return 0;
    if (!line_after(text, is_open ? "*/" : "/*"))
        return is_open;
    file->is_in_c_comment = !is_open;
    return 2;
}

static void start_line(File *file, bool continues, bool is_conditional)
{
    if (!continues) {
        close_line(file);
        file->line.kind = is_conditional ? LINE_CONDITIONAL : LINE_CODE;
        file->line.conditions = preprocessor_depth(file->scan->preprocessor);
        return;
    }
    file->line.is_interrupted |=
        file->may_be_interrupted || is_conditional != (file->line.kind == LINE_CONDITIONAL);
    file->waiting.count = 0;
}

/* Adds the code in [at, end) to the open statement. The line goes on to line_end. */
static void add_code(File *file, int at, int end, int line_end)
{
    const char *text = file->source->text;
    bool is_free = !file->scan->scanned->settings.is_fixed;
    for (; at < end; at++) {
        int skipped = c_comment_length(file, at);
        bool is_literal = file->quote || file->hollerith;
        int next = text[at] == '&' ? skip_blanks(text, at + 1, end) : at;
        if (skipped) {
            at += skipped - 1;
        } else if (text[at] == '!' && !is_literal) {
            add_comment(file, at, line_end);
            return;
        } else if (is_free && text[at] == '&' &&
                   (next == end || (text[next] == '!' && !is_literal))) {
            file->is_continued = true;
            at = next - 1;
        } else if (text[at] == ';' && !is_literal) {
            start_line(file, false, file->line.kind == LINE_CONDITIONAL);
        } else if (g_ascii_isdigit(text[at]) && !file->line.span.source) {
            add_label_digit(file, at);
        } else {
            add_character(file, at, text[at]);
        }
    }
}

/* The length of the sentinel's word if a directive starts after the comment mark, else 0. */
static int sentinel_length(const char *text)
{
    static const char *const words[] = {"$omp", "$acc", "dir$", "dec$", "gcc$", "$cuf", "$hpf"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strncasecmp(text, words[i], strlen(words[i])) == 0)
            return (int)strlen(words[i]);
    return 0;
}

static void add_directive(File *file, int mark, int end)
{
    Arena *arena = file->scan->arena;
    const char *text = file->source->text;
    int after = mark + 1 + sentinel_length(text + mark + 1);
    LogicalLine *last = file->waiting.count ? &file->waiting.items[file->waiting.count - 1] : NULL;
    bool continues = last && last->kind == LINE_DIRECTIVE && last->written.count < 4000 &&
                     (file->scan->scanned->settings.is_fixed
                          ? after < end && !strchr(" \t0", text[after])
                          : last->length && last->text[last->length - 1] == '&');
    if (!continues) {
        VECTOR_PUSH(arena, &file->waiting, (LogicalLine){.kind = LINE_DIRECTIVE});
        last = &file->waiting.items[file->waiting.count - 1];
    }
    last->span = span_join(last->span, (Span){file->source, mark, end});
    for (int at = continues ? after : mark + 1 + (text[mark + 1] == '$');
         at < end && text[at] != '!'; at++)
        VECTOR_PUSH(arena, &last->written, (Glyph){.at = at, .letter = text[at]});
    line_set_text(arena, last, &last->written);
    last->start = 0;
    file->may_be_interrupted = true;
}

/* A line that starts with a comment mark and holds no code. */
static void add_comment_line(File *file, int mark, int end)
{
    if (sentinel_length(file->source->text + mark + 1))
        add_directive(file, mark, end);
    else
        add_comment(file, mark, end);
}

static void scan_free_line(File *file, Span physical)
{
    const char *text = file->source->text;
    int at = skip_blanks(text, physical.begin, physical.end);
    bool is_conditional =
        line_after(text + at, "!$") && at + 2 < physical.end &&
        (g_ascii_isspace(text[at + 2]) || (file->is_continued && text[at + 2] == '&'));
    if (at == physical.end)
        return;
    if (text[at] == '!' && !is_conditional && !file->is_in_c_comment) {
        add_comment_line(file, at, physical.end);
        return;
    }
    int first = is_conditional ? skip_blanks(text, at + 2, physical.end) : at;
    bool continues = file->is_continued;
    start_line(file, continues, is_conditional);
    file->is_continued = false;
    add_code(file,
             continues && text[first] == '&' ? first + 1
             : is_conditional                ? at + 2
                                             : physical.begin,
             physical.end, physical.end);
}

/* Where the statement field starts. Sets *mark to the continuation mark, or to a blank. */
static int statement_field(const char *text, Span physical, char *mark)
{
    *mark = ' ';
    for (int at = physical.begin; at < MIN(physical.end, physical.begin + FIXED_MARGIN); at++) {
        if (text[at] == '\t' && text[at + 1] >= '1' && text[at + 1] <= '9')
            *mark = text[++at];
        else if (text[at] != '\t' && at == physical.begin + FIXED_MARGIN - 1)
            *mark = text[at] == '0' ? ' ' : text[at];
        else if (text[at] != '\t')
            continue;
        return at + 1;
    }
    return physical.end;
}

static void read_label_field(File *file, int at, int end)
{
    const char *text = file->source->text;
    for (; at < end && text[at] != '\t'; at++)
        if (g_ascii_isdigit(text[at]))
            add_label_digit(file, at);
        else if (!g_ascii_isspace(text[at]))
            fail(file, at,
                 "only a label may stand in columns 1 to 5; if the file is in free form, give the "
                 "flag -ffree-form");
}

static void scan_fixed_line(File *file, Span physical)
{
    const char *text = file->source->text;
    const Settings *settings = &file->scan->scanned->settings;
    char mark = ' ';
    int field = statement_field(text, physical, &mark);
    int room = settings->columns ? MAX(0, settings->columns - FIXED_MARGIN) : physical.end - field;
    int end = MIN(physical.end, field + room), first = skip_blanks(text, physical.begin, end);
    if (first == end)
        return;
    if (file->is_in_c_comment || (settings->is_preprocessed && line_after(text + first, "/*"))) {
        add_code(file, first, physical.end, physical.end);
        return;
    }
    bool is_marked = strchr("cC*!dD", text[physical.begin]) != NULL;
    bool is_conditional =
        is_marked && text[physical.begin + 1] == '$' && field < end &&
        (int)strspn(text + physical.begin + 2, " \t0123456789") >= field - physical.begin - 3;
    if (!is_conditional &&
        (is_marked || (text[first] == '!' && (first != field - 1 || mark != '!')))) {
        add_comment_line(file, first, physical.end);
        return;
    }
    bool continues = mark != ' ';
    for (; continues && file->padding > 0 && (file->quote || file->hollerith); file->padding--)
        add_character(file, file->line.span.end - 1, ' ');
    start_line(file, continues, is_conditional);
    if (!continues)
        read_label_field(file, physical.begin + 2 * is_conditional,
                         MIN(field, physical.begin + LONGEST_LABEL));
    add_code(file, field, end, physical.end);
    file->padding = room - (end - field);
}

/* The text of a # line and of those that continue it, without comments. Moves *number past them. */
static const char *join_preprocessor_lines(File *file, Span *span, int *number)
{
    const char *text = file->source->text;
    GString *joined = arena_string(file->scan->arena);
    bool is_in_comment = false;
    for (int at = span->begin + 1;; at = span->begin) {
        bool continues = span->end > at && text[span->end - 1] == '\\';
        for (; at < span->end - continues; at++) {
            bool toggles = line_after(text + at, is_in_comment ? "*/" : "/*") != NULL;
            if (!toggles && !is_in_comment)
                g_string_append_c(joined, text[at]);
            is_in_comment ^= toggles;
            at += toggles;
        }
        if ((!continues && !is_in_comment) || *number == file->source->line_starts.count)
            return joined->str;
        *span = source_line_span(file->source, ++*number);
    }
}

static void scan_preprocessor_line(File *file, Span physical, int *number)
{
    Scan *scan = file->scan;
    Span last = physical;
    const char *text = join_preprocessor_lines(file, &last, number);
    LogicalLine line = {.kind = LINE_PREPROCESSOR, .span = span_join(physical, last), .text = ""};
    const char *word = text + strspn(text, " \t");
    bool acts = line_starts_with_any(word, "include define undef") &&
                !preprocessor_skips(scan->preprocessor);
    if (acts && !file->is_continued)
        close_line(file);
    const char *name = scan->scanned->settings.is_preprocessed
                           ? preprocessor_obey(scan->preprocessor, text)
                           : NULL;
    line.conditions = preprocessor_depth(scan->preprocessor);
    if (name && !file->is_continued) {
        include(file, line, name);
        return;
    }
    VECTOR_PUSH(scan->arena, &file->waiting, line);
    file->may_be_interrupted = true;
}

/* Text that this build skips is part of the preprocessor line above it, and is copied with that. */
static void keep_skipped_line(File *file, Span physical)
{
    if (file->waiting.count) {
        LogicalLine *above = &file->waiting.items[file->waiting.count - 1];
        above->span = span_join(above->span, physical);
    }
}

static void scan_file(File *file)
{
    Scan *scan = file->scan;
    const Source *source = file->source;
    for (int number = 1; number <= source->line_starts.count && !scan->has_failed; number++) {
        Span physical = source_line_span(source, number);
        if (number == 1 && source_mark_size(source->text))
            physical.begin += 3;
        int known = scan->scanned->comments.count;
        if (source->text[physical.begin] == '#')
            scan_preprocessor_line(file, physical, &number);
        else if (!preprocessor_skips(scan->preprocessor))
            (scan->scanned->settings.is_fixed ? scan_fixed_line : scan_free_line)(file, physical);
        else
            keep_skipped_line(file, physical);
        if (scan->scanned->comments.count > known && !file->depth)
            physical.end = scan->scanned->comments.items[known].begin;
        add_names(scan, source->text + physical.begin, physical.end - physical.begin);
    }
    close_line(file);
}

ScannedFile *scanned_scan(Arena *arena, const Source *source, const Settings *settings,
                          GHashTable *names, Diag *diag)
{
    ScannedFile *scanned = ARENA_NEW(arena, ScannedFile);
    *scanned =
        (ScannedFile){.source = source, .settings = *settings, .growth = arena_string_table(arena)};
    Scan scan = {.arena = arena,
                 .scanned = scanned,
                 .names = names,
                 .preprocessor = preprocessor_new(arena, &settings->definitions),
                 .diag = diag};
    for (int i = 0; i < settings->definitions.count; i++)
        add_names(&scan, settings->definitions.items[i],
                  (int)strlen(settings->definitions.items[i]));
    scan_file(&(File){.scan = &scan, .source = source});
    return scan.has_failed ? NULL : scanned;
}
