/* Writes the new function, its prototype and its call, and finds their places. */
#include "lang/c/details.h"
#include "lang/c/extract/moved.h"

#include <string.h>

enum { WIDTH = 100 };

static bool is_directive(const Tokens *file, int at, const char *words)
{
    return tokens_is(file, at, "#") && file->list.items[at].is_directive &&
           tokens_is(file, at + 1, words);
}

static bool is_loop_pragma(const Tokens *file, int at)
{
    return (tokens_is(file, at + 2, "omp acc scop endscop unroll ivdep simd vector nounroll") &&
            !tokens_is(file, at + 3, "declare end begin")) ||
           tokens_is(file, at + 3, "ivdep unroll loop novector diagnostic");
}

/* Whether the directive may change what later text means. */
static bool changes_meaning(const Tokens *file, int at)
{
    return is_directive(file, at, "define undef include line") ||
           (is_directive(file, at, "pragma") && !is_loop_pragma(file, at));
}

const char *moved_text_obstacle(const Extraction *extraction, const Tokens *file)
{
    const Span routine = extraction->site.routine->span;
    const TokenRange all = tokens_in(file, routine), plain = tokens_in(file, extraction->plain);
    int open = 0,
        around = 0; /* the #if lines that are open here, and where the plain code starts */
    for (int at = all.first; at < all.end; at++) {
        if (changes_meaning(file, at))
            return "the function has a #define, an #include or a pragma of its own";
        around = at == plain.first ? open : around;
        const bool leaves_branch = at >= plain.first && at < plain.end && open == around &&
                                   is_directive(file, at, "elif else endif");
        open += is_directive(file, at, "if ifdef ifndef") - is_directive(file, at, "endif");
        if (open < 0 || leaves_branch || (at == plain.end - 1 && open != around) ||
            (at == all.end - 1 && open))
            return "an #if cuts across it";
    }
    return NULL;
}

/* Whether a variable that the new function repeats may be declared otherwise in another build. */
static bool has_conditional_declaration(const Moved *moved, const Parse *parse)
{
    const Tokens *tokens = &parse->tokens;
    const TokenRange before = {tokens_at(tokens, moved_extent(parse, moved->function).begin),
                               tokens_at(tokens, moved->range.begin)};
    for (int at = before.first, open = 0; at < before.end; at++) {
        open += is_directive(tokens, at, "if ifdef ifndef") - is_directive(tokens, at, "endif");
        const bool may_declare =
            (tokens_is_name(tokens, at - 1) || tokens_is(tokens, at - 1, "* & >")) &&
            tokens_is(tokens, at + 1, "= ; , [ )");
        if (open && may_declare && g_hash_table_contains(moved->types, tokens_text(tokens, at)))
            return true;
        for (int i = 0; open && i < moved->outers.count; i++)
            if (moved->outers.items[i].is_used &&
                tokens_at(tokens, moved_extent(parse, moved->outers.items[i].cursor).begin) == at)
                return true;
    }
    return false;
}

static int line_start(const Tokens *file, int offset)
{
    const Source *source = file->source;
    return MAX(source_line_span(source, source_line(source, offset)).begin,
               source_mark_size(source->text));
}

static const char *indent_at(Arena *arena, const Tokens *file, int offset)
{
    const char *line = file->source->text + line_start(file, offset);
    return arena_strndup(arena, line, strspn(line, " \t"));
}

static bool is_in_comment(const Tokens *file, int offset)
{
    for (int i = 0; i < file->comments.count; i++)
        if (file->comments.items[i].begin < offset && offset < file->comments.items[i].end)
            return true;
    return false;
}

/* Whether lines can be put in before the token. */
static bool starts_line(const Tokens *file, int at)
{
    const int start = line_start(file, file->list.items[at].begin);
    return tokens_at(file, start) == at && !is_in_comment(file, start);
}

/* Above the function and the comments that lead up to it; -1 if there is no such place. */
static int place_above(const Tokens *file, int first)
{
    if (!starts_line(file, first) || (first > 0 && !tokens_is(file, first - 1, "; { } \n")))
        return -1;
    int start = line_start(file, file->list.items[first].begin);
    const int code = first > 0 ? file->list.items[first - 1].end : 0;
    for (int i = file->comments.count - 1; i >= 0; i--) {
        const Span comment = file->comments.items[i];
        if (comment.end <= start && line_start(file, comment.begin) >= code &&
            span_last_line(comment) + 1 == source_line(file->source, start) &&
            !is_in_comment(file, line_start(file, comment.begin)))
            start = line_start(file, comment.begin);
    }
    int directive = first - 1;
    while (directive > 0 && file->list.items[directive].is_directive &&
           !tokens_is(file, directive, "#"))
        directive--;
    return is_directive(file, directive, "pragma") && tokens_is(file, directive + 2, "omp acc")
               ? -1
               : start;
}

static int place_below(const Tokens *file, int last)
{
    const Source *source = file->source;
    const int line = source_line(source, file->list.items[last].begin);
    const int next =
        line < source->line_starts.count ? source->line_starts.items[line] : source->size;
    return tokens_at(file, next) == last + 1 && !is_in_comment(file, next) ? next : -1;
}

/* The end of the file, or of the namespace or the #if that the function is in. -1 if names may
 * mean something else there. */
static int place_at_end(const Tokens *file, int last)
{
    int at = last + 1, open = 0;
    for (; at < file->list.count; at++) {
        if (changes_meaning(file, at))
            return -1;
        if (file->list.items[at].depth < file->list.items[last].depth ||
            (open == 0 && is_directive(file, at, "else elif endif")))
            return open == 0 && starts_line(file, at) ? line_start(file, file->list.items[at].begin)
                                                      : -1;
        open += is_directive(file, at, "if ifdef ifndef") - is_directive(file, at, "endif");
    }
    return file->source->size;
}

/* head(items)tail, wrapped. With `most` lines, later ones grow long instead. */
static const char *list_text(const Moved *moved, const char *indent, const char *head,
                             const StringList *items, const char *tail, int most)
{
    const char *newline = source_newline(moved->extraction->plain.source);
    GString *out = arena_string(moved->arena);
    g_string_printf(out, "%s%s(", indent, head);
    size_t start = 0;
    for (int i = 0, lines = 1; i < items->count; i++) {
        const size_t more = strlen(items->items[i]) + (i + 1 < items->count ? 2 : strlen(tail) + 2);
        g_string_append(out, i ? "," : "");
        if (out->len - start + more > WIDTH && lines != most) {
            lines++;
            g_string_append(out, newline);
            start = out->len;
            g_string_append_printf(out, "%s%s%s", indent, moved->step, moved->step);
        } else if (i) {
            g_string_append_c(out, ' ');
        }
        g_string_append(out, items->items[i]);
    }
    g_string_append_printf(out, ")%s%s", tail, newline);
    return out->str;
}

/* The function's `template <...>` and a blank, and its parameters as arguments; or both "". */
static const char *template_of(Moved *moved, const Parse *parse, const char **arguments)
{
    const Tokens *tokens = &parse->tokens;
    const CursorList children = libclang_children(parse->clang, moved->function);
    GString *names = arena_string(moved->arena);
    int end = 0;
    for (int i = 0; i < children.count; i++)
        if (children.items[i].kind == CXCursor_TemplateTypeParameter ||
            children.items[i].kind == CXCursor_NonTypeTemplateParameter) {
            g_string_append_printf(names, "%s%s", names->len ? ", " : "<",
                                   libclang_name(parse->clang, children.items[i]));
            end = moved_extent(parse, children.items[i]).end;
        }
    *arguments = g_string_append(names, end ? ">" : "")->str;
    const int begin = moved_extent(parse, moved->function).begin;
    return end ? arena_printf(moved->arena, "%s> ",
                              span_text(moved->arena, (Span){tokens->source, begin, end}))
               : "";
}

static int by_start(gconstpointer a, gconstpointer b)
{
    return ((const LineSplice *)b)->begin - ((const LineSplice *)a)->begin;
}

/* Code outside the class reaches public methods through a parameter. */
static const char *text_with_object(Moved *moved, const Parse *parse)
{
    const Clang *clang = parse->clang;
    GString *text = g_string_append(arena_string(moved->arena), moved->text);
    bool needs_object = false;
    if (moved->edits.count > 1)
        qsort(moved->edits.items, (size_t)moved->edits.count, sizeof(LineSplice), by_start);
    for (int i = 0; i < moved->edits.count; i++) {
        const LineSplice *edit = &moved->edits.items[i];
        g_string_erase(text, edit->begin - moved->range.begin, edit->end - edit->begin);
        g_string_insert(text, edit->begin - moved->range.begin, edit->text);
        needs_object |= *edit->text != '\0';
    }
    if (!needs_object)
        return text->str;
    const CXType type = clang->getCursorType(clang->getCursorSemanticParent(moved->function));
    VECTOR_PUSH(moved->arena, &moved->parameters,
                arena_printf(moved->arena, "%s%s &self",
                             clang->CXXMethod_isConst(moved->function) ? "const " : "",
                             libclang_string(clang, clang->getTypeSpelling(type))));
    VECTOR_PUSH(moved->arena, &moved->arguments, "*this");
    moved->must_inline = true;
    if (g_hash_table_contains(moved->extraction->site.unit->names, "self"))
        moved_fail(moved, "the name 'self' is taken");
    return text->str;
}

static const char *body_text(Moved *moved, const Parse *parse)
{
    const char *newline = source_newline(parse->tokens.source);
    GString *out = arena_string(moved->arena);
    g_string_append_printf(out, "{%s", newline);
    for (int i = 0; i < moved->before.count; i++)
        g_string_append_printf(out, "%s%s%s", moved->step, moved->before.items[i], newline);
    g_string_append(out, text_with_object(moved, parse));
    for (int i = 0; i < moved->after.count; i++)
        g_string_append_printf(out, "%s%s%s", moved->step, moved->after.items[i], newline);
    g_string_append_printf(out, "%sreturn %s;%s}%s", moved->step, parse->is_cpp ? "true" : "1",
                           newline, newline);
    return out->str;
}

static void write_function(Moved *moved, const Parse *parse, const char *indent)
{
    static const char always[] = "__attribute__((always_inline))";
    Arena *arena = moved->arena;
    Extraction *extraction = moved->extraction;
    const UnitDetails *details = extraction->site.unit->details;
    const char *instance = NULL, *body = body_text(moved, parse);
    const char *template = template_of(moved, parse, &instance);
    const bool is_method = moved->is_in_class && moved_is_method(moved, parse);
    const char *inlined = details->is_c89 ? "__inline__ " : "inline ";
    const char *head = arena_printf(
        arena, "%s%s%s%s%s%s %s", template, moved->must_inline && moved->is_in_class ? always : "",
        moved->must_inline && moved->is_in_class ? " " : "", is_method ? "" : "static ",
        moved->must_inline && !moved->is_in_class ? inlined : "", parse->is_cpp ? "bool" : "int",
        extraction->name);
    StringList parameters = moved->parameters;
    if (parameters.count == 0 && !parse->is_cpp)
        VECTOR_PUSH(arena, &parameters, "void");
    const char *tail =
        is_method && parse->clang->CXXMethod_isConst(moved->function) ? " const" : "";
    const bool can_indent = !strstr(body, "R\"") && !strstr(body, "\\\n") && !strstr(body, "\\\r");
    extraction->routine.text =
        arena_printf(arena, "%s%s", list_text(moved, indent, head, &parameters, tail, 0),
                     can_indent ? splices_indent(arena, indent, body) : body);
    /* Only here does gcc take the attribute for a template too. */
    const char *declared = moved->must_inline ? arena_printf(arena, "%s%s %s", template, always,
                                                             head + strlen(template))
                                              : head;
    if (!moved->is_in_class)
        extraction->declaration.text = list_text(moved, indent, declared, &parameters, ";", 0);
    const Tokens *tokens = &parse->tokens;
    const char *newline = source_newline(tokens->source);
    const char *own = extraction->close; /* the indentation of the plain code */
    extraction->test =
        list_text(moved, own, arena_printf(arena, "if (!%s%s", extraction->name, instance),
                  &moved->arguments, ") {", 2);
    extraction->close = arena_printf(arena, "%s}%s", own, newline);
}

/* Whether an attribute may bear on how the function's own code is compiled. */
static bool has_binding_attribute(const Tokens *file, TokenRange heading)
{
    for (int i = heading.first; i < heading.end; i++) {
        const int end = tokens_is(file, i, "__attribute__") ? tokens_skip(file, i + 1) : i;
        for (int k = i + 1; k < end; k++)
            if (tokens_is_name(file, k) &&
                !tokens_is(file, k,
                           "noinline __noinline__ noclone hot used unused nonnull nothrow "
                           "visibility warn_unused_result"))
                return true;
    }
    return false;
}

void moved_lay_out(Moved *moved, const Parse *parse, const Tokens *file)
{
    Extraction *extraction = moved->extraction;
    const Span extent = moved_extent(parse, moved->function);
    const int first = tokens_at(file, splices_back(&parse->splices, extent.begin));
    const int last = tokens_at(file, splices_back(&parse->splices, extent.end - 1));
    const TokenRange heading = {first, tokens_at(file, extraction->site.routine->body->span.begin)};
    const bool is_template = moved->function.kind == CXCursor_FunctionTemplate;
    const int above = place_above(file, first), below = place_below(file, last);
    const int end = moved->is_in_class || is_template ? -1 : place_at_end(file, last);
    if (tokens_find(file, heading, "constexpr consteval __device__ __global__") >= 0 ||
        has_binding_attribute(file, heading) ||
        (!parse->is_cpp && tokens_find(file, heading, "inline") >= 0 &&
         tokens_find(file, heading, "static") < 0))
        moved_fail(moved, "the function has attributes that the new one would lack");
    if ((!moved->is_in_class && above < 0) || MAX(end, below) < 0 || !tokens_is(file, last, "}"))
        moved_fail(moved, "there is no place for a new function beside this one");
    if (has_conditional_declaration(moved, parse))
        moved_fail(moved, "an #if decides how its variables are declared");
    for (int i = 0; i < extraction->site.path.count - 1; i++)
        moved->must_inline |= stmt_is_loop(extraction->site.path.items[i]);
    extraction->declaration = (LineSplice){above, .end = above};
    extraction->routine = (LineSplice){MAX(end, below), .end = MAX(end, below)};
    int code = tokens_at(file, extraction->plain.begin);
    while (file->list.items[code].is_directive)
        code++;
    extraction->close = indent_at(moved->arena, file, file->list.items[code].begin);
    write_function(moved, parse, indent_at(moved->arena, file, file->list.items[first].begin));
}
