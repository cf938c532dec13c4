/* Outlining in C and C++.
 *
 * A replay is the nest's own file, so that its macros, types and helpers mean what they did. The
 * bodies of routines that the nest does not call are emptied, to compile quickly, and the nest
 * stands in a routine of its own whose parameters are its variables. The compiler is told what it
 * knew in the program and no more: constants that it had worked out, and that arrays which are
 * objects do not overlap. */
#include "tune/replay/outline.h"

#include "base/files.h"
#include "lang/c/details.h"
#include "lang/c/print/print.h"
#include "probe/probe.h"

#include <string.h>

enum { LONGEST_ACCESSOR = 500 }; /* bytes */

/* The runner is registered because it may stand inside a namespace. */
static const char replay_start[] =
    "#ifdef __cplusplus\n"
    "struct whet_address {\n"
    "    void *value;\n"
    "    template <class T> operator T *() const { return (T *)value; }\n"
    "};\n"
    "static inline whet_address whet_pointer(void *p) { whet_address a = {p}; return a; }\n"
    "extern \"C\" void whet_entry(void **);\n"
    "#else\n"
    "#define whet_pointer(p) (p)\n"
    "#endif\n"
    "static void (*whet_runner)(void **);\n"
    "void whet_entry(void **slots) { whet_runner(slots); }\n";

static const char *without_mark(const char *text)
{
    return text + source_mark_size(text);
}

typedef struct {
    Arena *arena;
    const Outline *outline;
    const Unit *unit;
    GString *out;
    bool has_failed;
} Writer;

static const char *extent_text(Writer *writer, const Expr *extent)
{
    int64_t value = 0;
    if (!extent)
        return "";
    if (expr_current_value(extent, &value))
        return arena_printf(writer->arena, "%" G_GINT64_FORMAT, value);
    if (extent->kind == EXPR_VARIABLE)
        return extent->as.symbol->name;
    GString *text = arena_string(writer->arena);
    writer->unit->language->print_expr(writer->unit, extent, text);
    return text->str;
}

/* C's declaration of `inner` with this type. */
static const char *declare(Writer *writer, const Type *type, const char *inner)
{
    Arena *arena = writer->arena;
    const char *qualifiers = arena_printf(arena, "%s%s", type->is_const ? "const " : "",
                                          type->is_restrict ? "__restrict " : "");
    if (type->kind == TYPE_POINTER)
        return declare(writer, type->element, arena_printf(arena, "(*%s%s)", qualifiers, inner));
    if (type->kind == TYPE_ARRAY) {
        for (int i = 0; i < type->rank; i++)
            inner = arena_printf(arena, "%s[%s]", inner,
                                 extent_text(writer, type->dimensions[i].extent));
        return declare(writer, type->element, inner);
    }
    GString *text = arena_string(arena);
    c_declare(writer->unit, type, "", text);
    return arena_printf(arena, "%s %s", text->str, inner);
}

static const char *line_end(const char *line, const char *end)
{
    const char *newline = memchr(line, '\n', (size_t)(end - line));
    if (!newline)
        return end;
    const char *last = newline > line && newline[-1] == '\r' ? newline - 1 : newline;
    return last > line && last[-1] == '\\' ? line_end(newline + 1, end) : newline + 1;
}

/* Keeps what the preprocessor would remember of the text. */
static void append_directives(GString *out, const char *begin, const char *end)
{
    g_string_append_c(out, '\n');
    for (const char *line = begin; line < end; line = line_end(line, end)) {
        const char *first = line + strspn(line, " \t");
        const char *word = *first == '#' ? first + 1 + strspn(first + 1, " \t") : "";
        if (*word && !g_str_has_prefix(word, "pragma") && !g_str_has_prefix(word, "include"))
            g_string_append_len(out, line, line_end(line, end) - line);
    }
}

static bool is_in_comment(const Unit *unit, int offset)
{
    for (int i = 0; i < unit->comments.count; i++)
        if (unit->comments.items[i].begin <= offset && offset < unit->comments.items[i].end)
            return true;
    return false;
}

/* The types and enumerators that the routine declares before the nest, which the IL leaves as text.
 * Those of variable length can only stand inside a routine. */
static void append_local_types(const Writer *writer, bool is_inside)
{
    const Site *site = writer->outline->original;
    const char *text = site->unit->source->text;
    g_autoptr(GRegex) declaration = g_regex_new(
        "(?(DEFINE)(?<braces>\\{(?:[^{}]++|(?&braces))*\\}))\\b(?:typedef\\b(?:[^;{}]|(?&braces))*|"
        "(?:struct|union|enum|class)\\b[\\w\\s:]*(?&braces)\\s*|using\\s[\\w\\s:]+(?:=[^;]*)?);",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(declaration, text, site->stmt->span.begin, site->routine->body->span.begin,
                       0, &match, NULL);
    for (int begin = 0; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *own = g_match_info_fetch(match, 0);
        g_match_info_fetch_pos(match, 0, &begin, NULL);
        if (!is_in_comment(site->unit, begin) &&
            is_inside == (strchr(own, '[') && !strchr(own, '{')))
            g_string_append_printf(writer->out, "%s\n", own);
    }
}

static bool objects_are_apart(const Interface *interface)
{
    for (int i = 0; i < interface->footprint.pieces.count; i++) {
        const Piece *piece = &interface->footprint.pieces.items[i];
        const Type *type = piece->first->type;
        if (type->kind == TYPE_POINTER && !type->is_restrict)
            return false;
    }
    for (int i = 0; i < interface->variables.count; i++) {
        const Symbol *symbol = interface->variables.items[i].symbol;
        if (symbol->is_indirect ||
            (symbol->type->kind == TYPE_POINTER && !symbol->type->is_restrict))
            return false;
    }
    return true;
}

static bool is_this(const Variable *variable)
{
    return strcmp(variable->symbol->name, "this") == 0;
}

static const char *parameter(Writer *writer, int slot)
{
    const Interface *interface = writer->outline->interface;
    const Variable *variable = &interface->variables.items[slot];
    const Symbol *symbol = variable->symbol;
    if (!(variable->flags & DATA_OBJECT))
        return declare(writer, variable->type, symbol->name);
    const char *inner = arena_printf(writer->arena, "(*%swhet_object_%d)",
                                     objects_are_apart(interface) ? "__restrict " : "", slot);
    if (symbol->kind == SYMBOL_GLOBAL &&
        !span_contains(writer->outline->original->routine->span, symbol->span))
        return arena_printf(writer->arena, "__typeof__(%s) %s", symbol->name, inner);
    return declare(writer, variable->type, inner);
}

/* The variable where the driver keeps it. */
static const char *slot_place(Writer *writer, int slot)
{
    const Type *type = writer->outline->interface->variables.items[slot].symbol->type;
    return arena_printf(writer->arena, "*(%s)whet_slots[%d]", declare(writer, type, "*"), slot);
}

static const char *slot_argument(Writer *writer, int slot)
{
    const Slot *saved = &writer->outline->slots[slot];
    if (saved->flags & DATA_OBJECT)
        return arena_printf(writer->arena, "whet_pointer(whet_slots[%d])", slot);
    if (saved->flags & DATA_POINTER)
        return arena_printf(writer->arena, "whet_pointer(*(void **)whet_slots[%d])", slot);
    if (!(saved->flags & DATA_CONSTANT))
        return slot_place(writer, slot);
    const Type *type = writer->outline->interface->variables.items[slot].symbol->type;
    return arena_printf(writer->arena, "(%s)%" G_GINT64_FORMAT, declare(writer, type, ""),
                        interface_slot_integer(saved));
}

static void append_nest(Writer *writer, const char *nest)
{
    const Interface *interface = writer->outline->interface;
    const Variable *variables = interface->variables.items;
    GString *out = writer->out;
    g_string_append(out, "void whet_nest(void **whet_slots");
    for (int i = 0; i < interface->variables.count; i++)
        if (!is_this(&variables[i]))
            g_string_append_printf(out, ",\n    %s", parameter(writer, i));
    g_string_append(out, ")\n{\n");
    append_local_types(writer, true);
    for (int i = 0; i < interface->variables.count; i++)
        if (variables[i].flags & DATA_OBJECT)
            g_string_append_printf(out, "#define %s (*whet_object_%d)\n", variables[i].symbol->name,
                                   i);
    g_string_append_printf(out, "%s\n", nest);
    for (int i = 0; i < interface->variables.count; i++) {
        const char *name = variables[i].symbol->name;
        if (variables[i].flags & DATA_OBJECT)
            g_string_append_printf(out, "#undef %s\n", name);
        if (variables[i].flags & DATA_WRITTEN)
            g_string_append_printf(out, "%s = %s;\n", slot_place(writer, i), name);
    }
    g_string_append(out, "}\n");
}

/* A nest in a member function becomes a member of a derived class. */
static void append_entry(Writer *writer, const char *nest, int this_slot)
{
    const Interface *interface = writer->outline->interface;
    GString *out = writer->out;
    append_local_types(writer, false);
    if (this_slot >= 0) {
        const Type *class = interface->variables.items[this_slot].symbol->type->element;
        writer->has_failed |= !class->spelling;
        g_string_append_printf(out, "struct whet_class : %s {\n",
                               class->spelling ? class->spelling : "");
    }
    g_string_append_printf(out, "%s__attribute__((noinline)) ", this_slot < 0 ? "static " : "");
    append_nest(writer, nest);
    g_string_append_printf(out, "%sstatic void whet_run(void **whet_slots)\n{\n",
                           this_slot < 0 ? "" : "};\n");
    if (this_slot >= 0)
        g_string_append_printf(out, "(*(whet_class **)whet_slots[%d])->", this_slot);
    g_string_append(out, "whet_nest(whet_slots");
    for (int i = 0; i < interface->variables.count; i++)
        if (i != this_slot)
            g_string_append_printf(out, ",\n    %s", slot_argument(writer, i));
    g_string_append(out,
                    ");\n}\n__attribute__((constructor, used)) static void whet_register(void)\n"
                    "{\nwhet_runner = whet_run;\n}\n");
}

static bool note_callee(const Expr *expr, void *names)
{
    if (expr->kind == EXPR_VARIABLE && expr->as.symbol->kind == SYMBOL_ROUTINE)
        g_hash_table_add(names, (void *)expr->as.symbol->name);
    return true;
}

/* The names of the routines that the nest calls, directly or not. */
static GHashTable *find_callees(Arena *arena, const Site *nest)
{
    GHashTable *names = arena_string_table(arena);
    stmt_walk_exprs(nest->stmt, note_callee, names);
    for (guint known = 0; known < g_hash_table_size(names);) {
        known = g_hash_table_size(names);
        for (int i = 0; i < nest->unit->routines.count; i++) {
            const Routine *routine = &nest->unit->routines.items[i];
            if (g_hash_table_contains(names, routine->symbol->name))
                stmt_walk_exprs(routine->body, note_callee, names);
        }
    }
    return names;
}

static const char *heading(Arena *arena, const Routine *routine)
{
    return span_text(arena,
                     (Span){routine->span.source, routine->span.begin, routine->body->span.begin});
}

/* A routine without loops compiles quickly, and may be an accessor that the reader saw through. */
static bool can_be_emptied(Arena *arena, const Routine *routine)
{
    Span body = routine->body->span;
    return body.source && body.source->text[body.begin] == '{' &&
           (stmt_loop_depth(routine->body) > 0 || body.end - body.begin > LONGEST_ACCESSOR) &&
           !g_regex_match_simple("\\b(inline|constexpr|auto|template)\\b", heading(arena, routine),
                                 G_REGEX_RAW, 0);
}

/* Copies the text, with the bodies that the replay does not need left out. */
static void append_emptied(const Writer *writer, const char *text, const char *end)
{
    const Site *site = writer->outline->original;
    GHashTable *callees = find_callees(writer->arena, &writer->outline->variant);
    for (int i = 0; i < site->unit->routines.count; i++) {
        const Routine *routine = &site->unit->routines.items[i];
        Span body = routine->body->span;
        if (routine == site->routine || g_hash_table_contains(callees, routine->symbol->name) ||
            !can_be_emptied(writer->arena, routine))
            continue;
        const char *own = body.source->text + routine->span.begin;
        const char *found =
            memmem(text, (size_t)(end - text), own, (size_t)(body.end - routine->span.begin));
        if (!found)
            continue;
        const char *inside = found + (body.begin + 1 - routine->span.begin);
        g_string_append_len(writer->out, text, inside - text);
        text = found + (body.end - 1 - routine->span.begin);
        append_directives(writer->out, inside, text);
    }
    g_string_append_len(writer->out, text, end - text);
}

/* A header may rely on what its includer has seen before it. */
static void append_includer(const Writer *writer)
{
    const char *text = without_mark(writer->outline->includer);
    g_autofree char *name = g_regex_escape_string(path_name(writer->unit->source->path), -1);
    g_autoptr(GRegex) line =
        g_regex_new(arena_printf(writer->arena, "^[ \\t]*#[ \\t]*include.*\\b%s[\">]", name),
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (line && g_regex_match(line, text, 0, &match) && g_match_info_fetch_pos(match, 0, &start, 0))
        g_string_append_len(writer->out, text, start);
}

/* The start of the file, which is the same in all variants. Returns the rest of the text. */
static const char *append_prefix(const Writer *writer, const char *text, const char *routine)
{
    const UnitDetails *details = writer->unit->details;
    const char *source = writer->unit->source->text;
    ptrdiff_t size = source + details->includes_end - without_mark(source);
    bool is_marked = details->is_cpp && size > 0 && size <= routine - text;
    g_string_append(writer->out, is_marked ? "#ifndef WHET_PREFIX\n#define WHET_PREFIX\n" : "");
    g_string_append(writer->out, "#define main whet_program\n");
    if (writer->outline->includer)
        append_includer(writer);
    if (is_marked)
        g_string_append_printf(writer->out, "%.*s\n%s", (int)size, text, OUTLINE_PREFIX_END);
    g_string_append(writer->out, replay_start);
    return is_marked ? text + size : text;
}

static int find_this(const Interface *interface)
{
    for (int i = 0; i < interface->variables.count; i++)
        if (is_this(&interface->variables.items[i]))
            return i;
    return -1;
}

static bool is_lambda(const Unit *unit, const Routine *routine)
{
    for (int i = 0; i < unit->routines.count; i++)
        if (span_contains(unit->routines.items[i].body->span, routine->span))
            return true;
    return false;
}

const char *outline_c(Arena *arena, const Outline *wanted)
{
    static const char begin_call[] = "whet_begin();";
    const Routine *routine = wanted->original->routine;
    Writer writer = {arena, wanted, wanted->variant.unit, arena_string(arena), false};
    probe_surround(&wanted->variant,
                   probe_statement(writer.unit, "whet_begin", (ProbeArguments){{NULL}}),
                   probe_statement(writer.unit, "whet_end", (ProbeArguments){{NULL}}));
    const char *text = without_mark(language_print(arena, writer.unit)->str);
    const char *begin = strstr(text, begin_call);
    const char *end = begin ? strstr(begin, "whet_end();") : NULL;
    const char *opening = arena_printf(arena, "%s{", heading(arena, routine));
    const char *start = end ? g_strrstr_len(text, begin - text, opening) : NULL;
    if (!start || ((const RoutineDetails *)routine->details)->instance)
        return NULL;
    const char *text_end = text + strlen(text);
    const char *after = text_end - (writer.unit->source->size - routine->body->span.end);
    const char *nest = begin + strlen(begin_call);
    nest = arena_strndup(arena, nest, (size_t)(end - nest));
    int this_slot = find_this(wanted->interface);
    bool goes_last = this_slot >= 0 || is_lambda(writer.unit, routine);

    text = append_prefix(&writer, text, start);
    append_emptied(&writer, text, start + strlen(opening));
    append_directives(writer.out, start + strlen(opening), begin);
    g_string_append(writer.out, "}\n");
    if (!goes_last)
        append_entry(&writer, nest, this_slot);
    append_directives(writer.out, end, after);
    append_emptied(&writer, after, text_end);
    g_string_append_c(writer.out, '\n');
    if (goes_last)
        append_entry(&writer, nest, this_slot);
    return writer.has_failed ? NULL : writer.out->str;
}
