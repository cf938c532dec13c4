/* Finds the routines of a file of C or C++. */
#include "lang/c/read.h"

#include "lang/c/parse.h"
#include "lang/c/reader.h"

/* Names that are not in the file but that new code must not take all the same. */
static void reserve_words(Unit *unit)
{
    static const char *const words[] = {
        "and",    "asm",     "auto",    "bool",     "break",   "case",     "catch",  "char",
        "class",  "const",   "default", "delete",   "do",      "double",   "else",   "enum",
        "export", "extern",  "false",   "float",    "for",     "free",     "friend", "goto",
        "if",     "inline",  "int",     "long",     "malloc",  "new",      "not",    "operator",
        "or",     "private", "public",  "register", "return",  "restrict", "short",  "signed",
        "size_t", "sizeof",  "static",  "struct",   "switch",  "template", "this",   "throw",
        "true",   "try",     "typedef", "typeof",   "union",   "unsigned", "using",  "virtual",
        "void",   "while",   "xor",     "continue", "volatile"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_hash_table_add(unit->names, (void *)words[i]);
}

/* The file-scope names that have been declared so far. */
typedef struct {
    Reader reader;
    GHashTable *declared;
} Walk;

static bool can_use(const Walk *walk, const char *name)
{
    return g_hash_table_contains(walk->declared, name) &&
           !g_hash_table_contains(walk->reader.uses.names, name) &&
           !g_hash_table_contains(walk->reader.text->macros, name);
}

static void read_routine(Walk *walk, CXCursor function)
{
    Reader *reader = &walk->reader;
    const Clang *clang = reader->clang;
    const Text *text = reader->text;
    CursorList children = libclang_children(clang, function);
    if (children.count == 0 || children.items[children.count - 1].kind != CXCursor_CompoundStmt)
        return;
    Part body = {.cursor = children.items[children.count - 1], .has_head = true, .has_tail = true};
    body.span = text_extent(text, body.cursor);
    if (!body.span.source || !text_token_is(text, text_token_at(text, body.span.begin), "{") ||
        !text_token_is(text, text_token_at(text, body.span.end) - 1, "}"))
        return;
    Routine routine = {.symbol = read_symbol(reader, function),
                       .span = span_join(body.span, text_extent(text, function))};
    for (int i = 0; i < children.count; i++)
        if (children.items[i].kind == CXCursor_ParmDecl)
            symbol_list_add(reader->arena, &routine.parameters,
                            read_symbol(reader, children.items[i]));
    routine.body = read_stmt(reader, &body);
    RoutineDetails details = {.body = routine.body,
                              .has_malloc = can_use(walk, "malloc") && can_use(walk, "free"),
                              .has_size_t = can_use(walk, "size_t"),
                              .has_uintptr_t = can_use(walk, "uintptr_t")};
    routine.details = arena_copy(reader->arena, &details, sizeof details);
    if (routine.body->kind == STMT_BLOCK)
        VECTOR_PUSH(reader->arena, &reader->unit->routines, routine);
}

static void read_declarations(Walk *walk, const CursorList *declarations)
{
    const Clang *clang = walk->reader.clang;
    for (int i = 0; i < declarations->count; i++) {
        CXCursor cursor = declarations->items[i];
        if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_TypedefDecl)
            g_hash_table_add(walk->declared, (void *)libclang_name(clang, cursor));
        if (cursor.kind == CXCursor_FunctionDecl &&
            libclang_expansion_offset(clang, clang->getCursorLocation(cursor)) >= 0)
            read_routine(walk, cursor);
    }
}

static Unit *new_unit(Arena *arena, const Language *language, const Source *source,
                      const Dialect *dialect)
{
    UnitDetails *details = ARENA_NEW(arena, UnitDetails);
    *details = (UnitDetails){.is_cpp = dialect->is_cpp,
                             .is_c89 = dialect->is_c89,
                             .loose = arena_pointer_table(arena),
                             .opaque = arena_pointer_table(arena),
                             .pragmas = arena_pointer_table(arena)};
    Unit *unit = ARENA_NEW(arena, Unit);
    *unit = (Unit){.arena = arena,
                   .source = source,
                   .language = language,
                   .rules = {.strict_aliasing = dialect->strict_aliasing,
                             .signed_overflow_wraps = dialect->overflow_wraps,
                             .short_circuits = true,
                             .switch_falls_through = true,
                             .has_pointers = true},
                   .names = arena_string_table(arena),
                   .details = details};
    reserve_words(unit);
    return unit;
}

static bool read_unit(const Clang *clang, Unit *unit, bool is_header, Diag *diag)
{
    CursorList top = libclang_children(clang, clang->getTranslationUnitCursor(clang->unit));
    UnitDetails *details = (UnitDetails *)unit->details;
    Walk walk = {.reader = {.clang = clang,
                            .arena = unit->arena,
                            .unit = unit,
                            .details = details,
                            .text = text_scan(clang, &top, unit),
                            .uses = uses_scan(clang, &top, details->is_cpp),
                            .is_header = is_header,
                            .symbols = arena_pointer_table(clang->arena)},
                 .declared = arena_string_table(clang->arena)};
    if (walk.reader.uses.is_too_deep) {
        diag_error(diag, text_extent(walk.reader.text, walk.reader.uses.too_deep),
                   "statements and operators nest more than %d deep here, which is whet's limit",
                   C_DEEPEST_NESTING);
        return false;
    }
    read_declarations(&walk, &top);
    return true;
}

Unit *c_read(Arena *arena, const Language *language, const Source *source,
             const ReadOptions *options, Diag *diag)
{
    Dialect dialect = c_dialect(options, language == &language_cpp);
    Unit *unit = new_unit(arena, language, source, &dialect);
    Arena *scratch = arena_new();
    Clang *clang = libclang_load(scratch, diag);
    bool is_read = clang && c_parse(clang, source, options, &dialect, diag) &&
                   read_unit(clang, unit, options->includer != NULL, diag);
    arena_free(scratch);
    return is_read ? unit : NULL;
}
