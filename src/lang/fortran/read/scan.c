/* Turns the lines of a file, in either source form, into cards. */
#include "base/files.h"
#include "lang/fortran/read/preprocess.h"

#include <string.h>

enum { DEEPEST_INCLUDE = 16, MOST_INCLUDED_BYTES = 64 * 1024 * 1024, LONGEST_LABEL = 5 };

typedef struct {
    Arena *arena;
    Deck *deck;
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
    Card card;
    char quote;
    int hollerith;     /* letters still to come */
    int padding;       /* blanks that the last fixed-form line lacked */
    bool is_continued; /* the last free-form line ended in & */
    bool is_in_c_comment;
    bool may_be_interrupted;
    VECTOR(Card) waiting; /* lines that came after the open statement, or in the middle of it */
} File;

static void scan_file(File *file);

static void add_names(Scan *scan, const char *text, int size)
{
    g_autoptr(GString) word = g_string_new("");
    for (int i = 0; i <= size; i++) {
        if (i < size && card_is_name_letter(text[i]) && (word->len || !g_ascii_isdigit(text[i]))) {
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
    const Settings *settings = &file->scan->deck->settings;
    Span line = source_line_span(file->source, source_line(file->source, at));
    bool is_cut =
        settings->is_fixed && settings->columns && line.end - line.begin > settings->columns;
    if (!file->scan->has_failed)
        diag_error(file->scan->diag, (Span){file->source, at, at + 1}, "%s%s", message,
                   is_cut ? "; if the file has long lines, give the flag -ffixed-line-length-132"
                          : "");
    file->scan->has_failed = true;
}

static void add_card(File *file, Card card)
{
    Scan *scan = file->scan;
    if (file->depth) {
        card.is_included = true;
        card.span = card.label_span = file->included_at;
    }
    VECTOR_PUSH(scan->arena, &scan->deck->cards, card);
}

static void include(File *file, Card card, const char *name)
{
    Scan *scan = file->scan;
    const StringList *folders = &scan->deck->settings.folders;
    const Source *source = NULL;
    bool has_room = file->depth < DEEPEST_INCLUDE && scan->included_bytes < MOST_INCLUDED_BYTES;
    for (int i = -1; has_room && i < folders->count && !source; i++) {
        const char *folder =
            i < 0 ? path_folder(scan->arena, file->source->path) : folders->items[i];
        const char *path = path_join(scan->arena, folder, name), *problem = NULL;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            source = source_load(scan->arena, path, &problem);
    }
    card.kind = CARD_INCLUDE;
    card.is_missing = !source;
    card.text = name;
    card.length = card.start = 0;
    add_card(file, card);
    if (!source)
        return;
    scan->included_bytes += MAX(source->size, MOST_INCLUDED_BYTES / 10000);
    scan_file(&(File){.scan = scan,
                      .source = source,
                      .included_at = file->depth ? file->included_at : card.span,
                      .depth = file->depth + 1});
}

static void check_brackets(File *file, const Card *card)
{
    const char *stray = card_find(card->text, "");
    if (*stray) {
        fail(file, card->glyphs[stray - card->text].at, "this bracket closes nothing");
        return;
    }
    for (int i = card->length - 1, depth = 0; i >= 0; i--) {
        depth += card->text[i] == ')' || card->text[i] == ']';
        if ((card->text[i] == '(' || card->text[i] == '[') && depth-- == 0) {
            fail(file, card->glyphs[i].at, "this bracket is not closed");
            return;
        }
    }
}

static void note_growth(Scan *scan, const Card *card)
{
    for (int i = 0; i < card->macros.count; i++) {
        const MacroUse *use = &card->macros.items[i];
        int known = GPOINTER_TO_INT(g_hash_table_lookup(scan->deck->growth, use->name));
        g_hash_table_insert(scan->deck->growth, (void *)use->name,
                            GINT_TO_POINTER(MAX(known, MAX(use->growth, 0) + 1)));
    }
}

static void finish_card(File *file, Card card)
{
    Scan *scan = file->scan;
    GlyphList glyphs = card.written;
    if (scan->deck->settings.is_preprocessed) {
        glyphs = (GlyphList){0};
        card.is_interrupted |= !preprocessor_expand(scan->preprocessor, file->source, &card.written,
                                                    &glyphs, &card.macros);
        note_growth(scan, &card);
    }
    card_set_text(scan->arena, &card, &glyphs);
    add_names(scan, card.text, card.length);
    const char *name = card_after(card.text, "include\"\"");
    if (name && card.kind == CARD_CODE && !name[strspn(name, "\"")]) {
        GString *path = arena_string(scan->arena);
        for (int i = (int)strlen("include'"); i < card.length - 1; i++)
            g_string_append_c(path, card.glyphs[i].letter);
        include(file, card, path->str);
        return;
    }
    if (card.kind == CARD_CODE && !card.is_interrupted && !card_after(card.text, "format("))
        check_brackets(file, &card);
    add_card(file, card);
}

static int literal_start(const GlyphList *written)
{
    int first = written->count - 1;
    while (first > 0 && written->items[first - 1].is_literal)
        first--;
    return written->items[first].at;
}

static void close_card(File *file)
{
    Card card = file->card;
    if (file->quote && card.kind == CARD_CODE)
        fail(file, literal_start(&card.written), "this string is not closed");
    if (card.written.count)
        finish_card(file, card);
    for (int i = 0; i < file->waiting.count; i++)
        add_card(file, file->waiting.items[i]);
    file->card = (Card){0};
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
    GlyphList *written = &file->card.written;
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
        !(file->card.label && starts_with(written, "format(")))
        return false;
    for (; first < written->count; first++)
        written->items[first].is_literal = true;
    file->hollerith = count;
    return true;
}

static void add_letter(File *file, int at, char letter)
{
    Card *card = &file->card;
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
        card->span = span_join(card->span, (Span){file->source, at, at + 1});
    if (card->span.source)
        VECTOR_PUSH(file->scan->arena, &card->written, (Glyph){at, letter, is_literal, false});
}

static void add_comment(File *file, int begin, int end)
{
    if (!file->depth)
        VECTOR_PUSH(file->scan->arena, &file->scan->deck->comments,
                    (Span){file->source, begin, end});
}

static void add_label_digit(File *file, int at)
{
    Card *card = &file->card;
    if (card->label >= 10000)
        fail(file, at, "a label has at most five digits");
    else
        card->label = card->label * 10 + file->source->text[at] - '0';
    card->label_span = span_join(card->label_span, (Span){file->source, at, at + 1});
}

static int skip_blanks(const char *text, int at, int end)
{
    while (at < end && g_ascii_isspace(text[at]))
        at++;
    return at;
}

/* Returns how many letters at `at` belong to a comment of the preprocessor's. */
static int c_comment_length(File *file, int at)
{
    const char *text = file->source->text + at;
    bool is_open = file->is_in_c_comment;
    if (!is_open && (file->quote || file->hollerith || !file->scan->deck->settings.is_preprocessed))
        return 0;
    if (!card_after(text, is_open ? "*/" : "/*"))
        return is_open;
    file->is_in_c_comment = !is_open;
    return 2;
}

static void start_line(File *file, bool continues, bool is_conditional)
{
    if (!continues) {
        close_card(file);
        file->card.kind = is_conditional ? CARD_CONDITIONAL : CARD_CODE;
        file->card.conditions = preprocessor_depth(file->scan->preprocessor);
        return;
    }
    file->card.is_interrupted |=
        file->may_be_interrupted || is_conditional != (file->card.kind == CARD_CONDITIONAL);
    file->waiting.count = 0;
}

/* Adds the code in [at, end) to the open statement. The line goes on to line_end. */
static void add_code(File *file, int at, int end, int line_end)
{
    const char *text = file->source->text;
    bool is_free = !file->scan->deck->settings.is_fixed;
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
            start_line(file, false, file->card.kind == CARD_CONDITIONAL);
        } else if (g_ascii_isdigit(text[at]) && !file->card.span.source) {
            add_label_digit(file, at);
        } else {
            add_letter(file, at, text[at]);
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
    Card *last = file->waiting.count ? &file->waiting.items[file->waiting.count - 1] : NULL;
    bool continues =
        last && last->kind == CARD_DIRECTIVE && last->written.count < 4000 &&
        (file->scan->deck->settings.is_fixed ? after < end && !strchr(" \t0", text[after])
                                             : last->length && last->text[last->length - 1] == '&');
    if (!continues) {
        VECTOR_PUSH(arena, &file->waiting, (Card){.kind = CARD_DIRECTIVE});
        last = &file->waiting.items[file->waiting.count - 1];
    }
    last->span = span_join(last->span, (Span){file->source, mark, end});
    for (int at = continues ? after : mark + 1 + (text[mark + 1] == '$');
         at < end && text[at] != '!'; at++)
        VECTOR_PUSH(arena, &last->written, (Glyph){.at = at, .letter = text[at]});
    card_set_text(arena, last, &last->written);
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

static void scan_free_line(File *file, Span line)
{
    const char *text = file->source->text;
    int at = skip_blanks(text, line.begin, line.end);
    bool is_conditional =
        card_after(text + at, "!$") && at + 2 < line.end &&
        (g_ascii_isspace(text[at + 2]) || (file->is_continued && text[at + 2] == '&'));
    if (at == line.end)
        return;
    if (text[at] == '!' && !is_conditional && !file->is_in_c_comment) {
        add_comment_line(file, at, line.end);
        return;
    }
    int first = is_conditional ? skip_blanks(text, at + 2, line.end) : at;
    bool continues = file->is_continued;
    start_line(file, continues, is_conditional);
    file->is_continued = false;
    add_code(file,
             continues && text[first] == '&' ? first + 1
             : is_conditional                ? at + 2
                                             : line.begin,
             line.end, line.end);
}

/* Where the statement field starts. Sets *mark to the continuation mark, or to a blank. */
static int statement_field(const char *text, Span line, char *mark)
{
    *mark = ' ';
    for (int at = line.begin; at < MIN(line.end, line.begin + FIXED_MARGIN); at++) {
        if (text[at] == '\t' && text[at + 1] >= '1' && text[at + 1] <= '9')
            *mark = text[++at];
        else if (text[at] != '\t' && at == line.begin + FIXED_MARGIN - 1)
            *mark = text[at] == '0' ? ' ' : text[at];
        else if (text[at] != '\t')
            continue;
        return at + 1;
    }
    return line.end;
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

static void scan_fixed_line(File *file, Span line)
{
    const char *text = file->source->text;
    const Settings *settings = &file->scan->deck->settings;
    char mark = ' ';
    int field = statement_field(text, line, &mark);
    int room = settings->columns ? MAX(0, settings->columns - FIXED_MARGIN) : line.end - field;
    int end = MIN(line.end, field + room), first = skip_blanks(text, line.begin, end);
    if (first == end)
        return;
    if (file->is_in_c_comment || (settings->is_preprocessed && card_after(text + first, "/*"))) {
        add_code(file, first, line.end, line.end);
        return;
    }
    bool is_marked = strchr("cC*!dD", text[line.begin]) != NULL;
    bool is_conditional =
        is_marked && text[line.begin + 1] == '$' && field < end &&
        (int)strspn(text + line.begin + 2, " \t0123456789") >= field - line.begin - 3;
    if (!is_conditional &&
        (is_marked || (text[first] == '!' && (first != field - 1 || mark != '!')))) {
        add_comment_line(file, first, line.end);
        return;
    }
    bool continues = mark != ' ';
    for (; continues && file->padding > 0 && (file->quote || file->hollerith); file->padding--)
        add_letter(file, file->card.span.end - 1, ' ');
    start_line(file, continues, is_conditional);
    if (!continues)
        read_label_field(file, line.begin + 2 * is_conditional,
                         MIN(field, line.begin + LONGEST_LABEL));
    add_code(file, field, end, line.end);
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
            bool toggles = card_after(text + at, is_in_comment ? "*/" : "/*") != NULL;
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

static void scan_preprocessor_line(File *file, Span line, int *number)
{
    Scan *scan = file->scan;
    Span last = line;
    const char *text = join_preprocessor_lines(file, &last, number);
    Card card = {.kind = CARD_PREPROCESSOR, .span = span_join(line, last), .text = ""};
    const char *word = text + strspn(text, " \t");
    bool acts = card_starts_with_any(word, "include define undef") &&
                !preprocessor_skips(scan->preprocessor);
    if (acts && !file->is_continued)
        close_card(file);
    const char *name =
        scan->deck->settings.is_preprocessed ? preprocessor_obey(scan->preprocessor, text) : NULL;
    card.conditions = preprocessor_depth(scan->preprocessor);
    if (name && !file->is_continued) {
        include(file, card, name);
        return;
    }
    VECTOR_PUSH(scan->arena, &file->waiting, card);
    file->may_be_interrupted = true;
}

static void scan_file(File *file)
{
    Scan *scan = file->scan;
    const Source *source = file->source;
    for (int number = 1; number <= source->line_starts.count && !scan->has_failed; number++) {
        Span line = source_line_span(source, number);
        if (number == 1 && source_mark_size(source->text))
            line.begin += 3;
        int known = scan->deck->comments.count;
        if (source->text[line.begin] == '#')
            scan_preprocessor_line(file, line, &number);
        else if (!preprocessor_skips(scan->preprocessor))
            (scan->deck->settings.is_fixed ? scan_fixed_line : scan_free_line)(file, line);
        if (scan->deck->comments.count > known && !file->depth)
            line.end = scan->deck->comments.items[known].begin;
        add_names(scan, source->text + line.begin, line.end - line.begin);
    }
    close_card(file);
}

Deck *deck_scan(Arena *arena, const Source *source, const Settings *settings, GHashTable *names,
                Diag *diag)
{
    Deck *deck = ARENA_NEW(arena, Deck);
    *deck = (Deck){.source = source, .settings = *settings, .growth = arena_string_table(arena)};
    Scan scan = {.arena = arena,
                 .deck = deck,
                 .names = names,
                 .preprocessor = preprocessor_new(arena, &settings->definitions),
                 .diag = diag};
    for (int i = 0; i < settings->definitions.count; i++)
        add_names(&scan, settings->definitions.items[i],
                  (int)strlen(settings->definitions.items[i]));
    scan_file(&(File){.scan = &scan, .source = source});
    return scan.has_failed ? NULL : deck;
}
