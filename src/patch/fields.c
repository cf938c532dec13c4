/* Writes whet's comments, and reads the fields of a record:
 *
 *     whet: record of scale_tuned
 *       steps: interchange
 *       options: scale.c --args 2000
 *       digest: v1 plain=3fa9c2 context=77aa01 tuned=0c41d2 uses:util.c=5be0a7
 *       |a line of the plain code
 */
#include "base/formats.h"
#include "base/process.h"
#include "base/wordlist.h"
#include "il/rewritten.h"
#include "patch/marks.h"

#include <string.h>

enum { WIDTH = 100, CLOSING = 3 };

static const char *opening(const Tokens *file)
{
    return file->syntax == SYNTAX_C ? "/*" : file->syntax == SYNTAX_MATLAB ? "%" : "!";
}

/* In Fortran's sixth column a comment would continue a statement. */
static const char *safe_indent(const Tokens *file, const char *indent)
{
    return file->syntax == SYNTAX_FIXED_FORM || (tokens_are_fortran(file) && strlen(indent) == 5)
               ? ""
               : indent;
}

/* The text can then neither end a comment, nor start one for the preprocessor, nor lose its last
 * blank to an editor. */
static void append_escaped(GString *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        const bool is_pair = i > 0 && ((text[i - 1] == '*' && text[i] == '/') ||
                                       (text[i - 1] == '/' && text[i] == '*'));
        g_string_append(out, text[i] == '\\' || text[i] == '\n' || is_pair ? "\\" : "");
        g_string_append_c(out, text[i] == '\n' ? 'n' : text[i]);
    }
    if (length > 0 && strchr(" \t\\", text[length - 1]))
        g_string_append(out, "\\$");
}

static void append_unescaped(GString *out, const char *text, const char *end)
{
    for (; text < end; text++) {
        const bool is_escaped = *text == '\\' && text + 1 < end;
        text += is_escaped;
        if (!is_escaped || *text != '$')
            g_string_append_c(out, is_escaped && *text == 'n' ? '\n' : *text);
    }
}

static void new_line(const Tokens *file, const char *indent, const char *more, GString *out)
{
    g_string_append_printf(out, "%s%s%s%s", source_newline(file->source), indent,
                           file->syntax == SYNTAX_C ? " *" : opening(file), more);
}

/* Lines break at single blanks, and go on after `hang`. */
static void append_wrapped(const Tokens *file, const char *indent, const char *hang,
                           const char *text, GString *out)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    append_escaped(escaped, text, strlen(text));
    g_auto(GStrv) words =
        g_regex_split_simple("(?<=\\S) (?=[^\\s|])", escaped->str, G_REGEX_RAW, 0);
    for (char **word = words; *word; word++) {
        const char *line = strrchr(out->str, '\n');
        const size_t column = (size_t)(out->str + out->len - (line ? line + 1 : out->str));
        if (word > words && column + 1 + strlen(*word) + CLOSING > WIDTH)
            new_line(file, indent, hang, out);
        g_string_append_printf(out, " %s", *word);
    }
}

static void end_comment(const Tokens *file, GString *out)
{
    g_string_append_printf(out, "%s%s", file->syntax == SYNTAX_C ? " */" : "",
                           source_newline(file->source));
}

static void start_comment(const Tokens *file, const char *indent, const char *hang,
                          const char *words, GString *out)
{
    g_autofree char *text = g_strconcat(REWRITTEN_MARK, words, NULL);
    g_string_append_printf(out, "%s%s", indent, opening(file));
    /* A reader looks for a mark's words on its first line. */
    if (strstr(words, MARK_STANDS_IN) || g_str_has_prefix(words, REWRITTEN_END) ||
        g_str_has_prefix(words, REWRITTEN_START MARK_LINES))
        g_string_append_printf(out, " %s", text);
    else
        append_wrapped(file, indent, hang, text, out);
}

void marks_write(const Tokens *file, const char *indent, const char *words, GString *out)
{
    start_comment(file, safe_indent(file, indent), "", words, out);
    end_comment(file, out);
}

void marks_write_behind(const Tokens *file, const char *words, GString *out)
{
    while (out->len > 0 && strchr("\r\n", out->str[out->len - 1]))
        g_string_truncate(out, out->len - 1);
    g_string_append_printf(out, " %s " REWRITTEN_MARK "%s", opening(file), words);
    end_comment(file, out);
}

static void add_files(Arena *arena, const char *kind, const UsedFiles *files, StringList *words)
{
    for (int i = 0; i < files->count; i++)
        VECTOR_PUSH(
            arena, words,
            arena_printf(arena, "%s:%s=%s", kind, files->items[i].path, files->items[i].digest));
}

static const char *digest_field(Arena *arena, const HunkRecord *record)
{
    StringList words = {0};
    VECTOR_PUSH(arena, &words, arena_printf(arena, "v%d", MARKS_VERSION));
    VECTOR_PUSH(arena, &words, arena_printf(arena, "plain=%s", record->plain));
    VECTOR_PUSH(arena, &words, arena_printf(arena, "context=%s", record->context));
    VECTOR_PUSH(arena, &words, arena_printf(arena, "tuned=%s", record->tuned));
    if (record->has_copies)
        VECTOR_PUSH(arena, &words, "guarded");
    if (record->root && !g_str_equal(record->root, "."))
        VECTOR_PUSH(arena, &words, arena_printf(arena, "root=%s", record->root));
    add_files(arena, "uses", &record->used, &words);
    add_files(arena, "adds", &record->added, &words);
    return process_describe(arena, &(Command){.arguments = words});
}

void marks_write_record(Arena *arena, const Tokens *file, const char *indent, const char *heading,
                        const HunkRecord *record, GString *out)
{
    const char *const fields[][2] = {{"steps", record->steps},
                                     {"options", record->options},
                                     {"digest", digest_field(arena, record)}};
    indent = safe_indent(file, indent);
    g_string_append(out, source_newline(file->source));
    start_comment(file, indent, "    ", heading, out);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (!fields[i][1])
            continue;
        new_line(file, indent, arena_printf(arena, "   %s:", fields[i][0]), out);
        append_wrapped(file, indent, "    ", fields[i][1], out);
    }
    /* Each line keeps its own ending. */
    for (const char *line = record->original; line && *line;) {
        const size_t size = strcspn(line, "\n"), length = size - (size && line[size - 1] == '\r');
        if (line == record->original)
            g_string_append(out, source_newline(file->source));
        g_string_append_printf(out, "%s%s   |", indent,
                               file->syntax == SYNTAX_C ? " *" : opening(file));
        append_escaped(out, line, length);
        g_string_append(out, size > length ? "\r\n" : "\n");
        line += size + (line[size] != '\0');
    }
    if (!record->original || !*record->original)
        end_comment(file, out);
    else if (file->syntax == SYNTAX_C)
        g_string_append_printf(out, "%s */%s", indent, source_newline(file->source));
}

static const char *value_of(const char *word, const char *key)
{
    return g_str_has_prefix(word, key) ? word + strlen(key) : NULL;
}

static void read_file_word(Arena *arena, const char *word, UsedFiles *files)
{
    const char *sign = word ? strrchr(word, '=') : NULL;
    if (sign)
        VECTOR_PUSH(arena, files,
                    (UsedFile){arena_strndup(arena, word, (size_t)(sign - word)), sign + 1});
}

static const char *read_digests(Arena *arena, const char *field, HunkRecord *record)
{
    static const char broken[] = "the line \"digest:\" of this comment is not as whet wrote it";
    StringList words;
    if (!wordlist_split(arena, field, &words) || words.count == 0 || words.items[0][0] != 'v')
        return broken;
    if (g_ascii_strtoll(words.items[0] + 1, NULL, 10) > MARKS_VERSION)
        return "a newer whet wrote this comment; use that one";
    const char *const keys[] = {"plain=", "context=", "tuned=", "root="};
    const char **values[] = {&record->plain, &record->context, &record->tuned, &record->root};
    for (int i = 1; i < words.count; i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
            if (value_of(words.items[i], keys[k]))
                *values[k] = value_of(words.items[i], keys[k]);
        record->has_copies |= g_str_equal(words.items[i], "guarded");
        read_file_word(arena, value_of(words.items[i], "uses:"), &record->used);
        read_file_word(arena, value_of(words.items[i], "adds:"), &record->added);
    }
    return record->plain && record->context && record->tuned ? NULL : broken;
}

/* The comment lines that go on with a record, which ends with its digest or its plain code. */
static Span record_lines(const Tokens *file, Span lines)
{
    for (const char *text = lines.source->text; file->syntax != SYNTAX_C;) {
        const char *line = text + lines.end + strspn(text + lines.end, " \t");
        const char *rest = *line == *opening(file) ? line + 1 : "";
        const char *digest = g_strstr_len(text + lines.begin, lines.end - lines.begin, " digest:");
        if (!g_str_has_prefix(rest, "   ") ||
            (digest && !g_regex_match_simple("^   (\\||  '?(uses:|adds:|root=|guarded))", rest,
                                             G_REGEX_RAW | G_REGEX_ANCHORED, 0)))
            break;
        lines.end = marks_lines((Span){lines.source, lines.end, lines.end}).end;
    }
    return lines;
}

const char *marks_read_record(Arena *arena, const Tokens *file, Span *lines, HunkRecord *record)
{
    static const char *const keys[] = {"steps:", "options:", "digest:"};
    GString *values[G_N_ELEMENTS(keys)] = {0}, *current = NULL, *original = NULL;
    *lines = record_lines(file, *lines);
    const char *text = lines->source->text;
    for (int at = lines->begin; at < lines->end;) {
        const Span line = marks_lines((Span){lines->source, at, at});
        const char *start = text + at + strspn(text + at, " \t*!%");
        const char *end = start + strcspn(start, "\r\n");
        at = line.end;
        if (*start == '|') {
            original = original ? original : arena_string(arena);
            append_unescaped(original, start + 1, end);
            g_string_append(original, *end == '\r' ? "\r\n" : "\n");
            continue;
        }
        for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
            if (g_str_has_prefix(start, keys[i])) {
                current = values[i] = arena_string(arena);
                start += strlen(keys[i]) + strspn(start + strlen(keys[i]), " ");
            }
        if (file->syntax == SYNTAX_C && line.end == lines->end)
            end = MAX(start, end - CLOSING);
        if (current && end > start) {
            g_string_append(current, current->len ? " " : "");
            append_unescaped(current, start, end);
        }
    }
    *record = (HunkRecord){values[0] ? values[0]->str : NULL, values[1] ? values[1]->str : NULL,
                           .original = original ? original->str : NULL};
    return read_digests(arena, values[2] ? values[2]->str : "", record);
}
