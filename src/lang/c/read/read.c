/* Finds the routines of a file of C or C++. */
#include "lang/c/read/read.h"

#include "il/build.h"
#include "lang/c/clang/parse.h"
#include "lang/c/read/reader.h"
#include "lang/c/read/record/record.h"

#include <string.h>

#define MOST_INSTANCES 4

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

typedef struct {
    Reader reader;
    Diag *diag;
    GHashTable *declared;  /* the file-scope names so far */
    CursorList parameters; /* of the templates around */
} Walk;

static bool can_use(const Walk *walk, const char *name)
{
    return g_hash_table_contains(walk->declared, name) &&
           !g_hash_table_contains(walk->reader.uses.names, name) &&
           !g_hash_table_contains(walk->reader.text->macros, name);
}

/* The start of the line after the last #include that is above all code and under no #if. */
static int find_includes_end(const Text *text)
{
    const Source *source = text->source;
    int end = source_mark_size(source->text);
    int count = text->tokens.count ? text_directive_at(text, text->tokens.items[0].begin) : 0;
    for (int i = 0, depth = 0; i < count; i++) {
        const Directive *directive = &text->directives.items[i];
        depth += directive_nesting(directive);
        if (depth == 0 && g_str_equal(directive_word(directive, 0), "include"))
            end = source->line_starts.items[span_last_line(directive->span)];
    }
    return end;
}

static enum CXChildVisitResult note_local(CXCursor cursor, CXCursor parent, CXClientData context)
{
    (void)parent;
    const Reader *reader = context;
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl ||
        cursor.kind == CXCursor_EnumConstantDecl || cursor.kind == CXCursor_TypedefDecl ||
        cursor.kind == CXCursor_TypeAliasDecl || cursor.kind == CXCursor_UsingDeclaration ||
        cursor.kind == CXCursor_NonTypeTemplateParameter)
        g_hash_table_add(reader->current.locals, (void *)libclang_name(reader->clang, cursor));
    return CXChildVisit_Recurse;
}

static enum CXChildVisitResult note_inner(CXCursor cursor, CXCursor parent, CXClientData context)
{
    const Reader *reader = context;
    const Clang *clang = reader->clang;
    if (!clang->isDeclaration(cursor.kind) || libclang_is_system(clang, cursor))
        return CXChildVisit_Continue;
    if (!libclang_is_file_scope(clang, parent) && cursor.kind != CXCursor_ParmDecl)
        g_hash_table_add(reader->inner_names, (void *)libclang_name(clang, cursor));
    return CXChildVisit_Recurse;
}

static enum CXChildVisitResult count_label(CXCursor cursor, CXCursor parent, CXClientData count)
{
    (void)parent;
    *(int *)count += cursor.kind == CXCursor_LabelStmt;
    return CXChildVisit_Recurse;
}

static bool discount_label(const Stmt *stmt, void *count)
{
    *(int *)count -= stmt->kind == STMT_LABEL && stmt->as.label.name;
    return true;
}

/* Why no part of a routine may change; else NULL. */
static const char *obstacle_to(const Reader *reader, const Routine *routine, CXCursor function)
{
    int hidden_labels = 0;
    reader->clang->visitChildren(function, count_label, &hidden_labels);
    if (hidden_labels && ((const RoutineDetails *)routine->details)->instance)
        return "a template keeps its old text beside the new, which would repeat its labels";
    stmt_walk(routine->body, discount_label, &hidden_labels);
    if (routine->body->kind != STMT_BLOCK)
        return "some of its statements are in an included file";
    if (hidden_labels)
        return "a macro hides one of its labels";
    if (read_acts_on_entry(reader->clang, function))
        return "the extent of a parameter may have side effects";
    if (!reader->details->is_literal && stmt_loop_depth(routine->body) &&
        read_splits_statement(reader->text, routine->body->span))
        return "an #if holds only a part of a statement, so other builds run its code otherwise";
    const char *heading =
        text_between(reader->text, routine->span.begin, routine->body->span.begin);
    bool is_constant = strstr(heading, "constexpr") || strstr(heading, "consteval");
    return is_constant && stmt_loop_depth(routine->body) ? "it must be able to run at compile time"
                                                         : NULL;
}

static const Expr *this_of(Reader *reader, CXCursor function)
{
    const Clang *clang = reader->clang;
    CXCursor parent = clang->getCursorSemanticParent(function);
    if (parent.kind == CXCursor_TranslationUnit || parent.kind == CXCursor_Namespace ||
        parent.kind == CXCursor_LinkageSpec)
        return NULL;
    Type pointer = {.kind = TYPE_POINTER,
                    .size = sizeof(void *),
                    .is_const = true,
                    .element = read_type(reader, clang->getCursorType(parent))};
    Symbol self = {.name = "this",
                   .kind = SYMBOL_PARAMETER,
                   .type = arena_copy(reader->arena, &pointer, sizeof pointer)};
    return build_variable(reader->arena, arena_copy(reader->arena, &self, sizeof self));
}

static void enter_routine(Walk *walk, CXCursor function)
{
    Reader *reader = &walk->reader;
    RoutineDetails details = {.has_malloc = can_use(walk, "malloc") && can_use(walk, "free"),
                              .has_size_t = can_use(walk, "size_t"),
                              .has_uintptr_t = can_use(walk, "uintptr_t"),
                              .routes = arena_string_table(reader->arena),
                              .respelt = arena_pointer_table(reader->arena)};
    const CXCursor parent = reader->clang->getCursorSemanticParent(function);
    const char *name = read_qualified_name(reader->clang, function);
    details.qualified_name = parent.kind == CXCursor_ClassTemplate
                                 ? arena_printf(reader->arena, "%s::%s",
                                                read_qualified_name(reader->clang, parent), name)
                                 : arena_strdup(reader->arena, name);
    reader->current = (Current){.cursor = function,
                                .details = arena_copy(reader->arena, &details, sizeof details),
                                .self = this_of(reader, function),
                                .locals = arena_string_table(reader->clang->arena)};
    reader->clang->visitChildren(function, note_local, reader);
    read_unseen_in_routine(reader);
}

/* `function` has the parameters and the body; it is a lambda where `named` is its variable. Returns
 * false if it is left alone. */
static bool add_routine(Walk *walk, CXCursor named, CXCursor function, Span whole, Span body)
{
    Reader *reader = &walk->reader;
    const Clang *clang = reader->clang;
    Routine routine = {
        .symbol = read_symbol(reader, named), .span = whole, .details = reader->current.details};
    CursorList children = libclang_children(clang, function);
    for (int i = 0; i < children.count; i++)
        if (children.items[i].kind == CXCursor_ParmDecl)
            symbol_list_add(reader->arena, &routine.parameters,
                            read_symbol(reader, children.items[i]));
    if (details_is_method(routine.symbol))
        symbol_list_add(reader->arena, &routine.parameters, reader->current.self->as.symbol);
    routine.body = read_stmt(reader, &(Part){libclang_body(clang, function), body, true, true});
    reader->current.details->body = routine.body;
    read_settle_exposure(reader, function, routine.body);
    const char *obstacle = obstacle_to(reader, &routine, function);
    if (obstacle)
        diag_remark(walk->diag, routine.span, "'%s' is left alone, because %s",
                    routine.symbol->name, obstacle);
    else
        VECTOR_PUSH(reader->arena, &reader->unit->routines, routine);
    return !obstacle;
}

/* Why a template that has been read this often is not read once more; else NULL. */
static const char *obstacle_to_instance(const Routine *last, int count)
{
    if (count == MOST_INSTANCES)
        return "whet reads at most " G_STRINGIFY(MOST_INSTANCES) " instances of a template";
    if (((const RoutineDetails *)last->details)->skipped_pragmas.count)
        return "only the first instance is read of a template with skipped pragmas";
    return NULL;
}

/* Each instance after the first has its arguments in its name. False if none can be told apart. */
static bool add_instances(Walk *walk, const CursorList *instances, Span whole, Span body)
{
    Reader *reader = &walk->reader;
    const Clang *clang = reader->clang;
    Routine *last = NULL;
    int count = 0;
    for (int i = 0; i < instances->count; i++) {
        Instance instance = read_instance(reader, &walk->parameters, instances->items[i]);
        if (!instance.test)
            continue;
        Symbol symbol = *read_symbol(reader, instance.cursor);
        symbol.name = arena_printf(reader->arena, "%s<%s>", symbol.name, instance.arguments);
        const char *obstacle = count ? obstacle_to_instance(last, count) : NULL;
        if (obstacle) {
            diag_remark(walk->diag, whole, "'%s' is left alone, because %s", symbol.name, obstacle);
            continue;
        }
        enter_routine(walk, instance.cursor);
        RoutineDetails *details = reader->current.details;
        details->instance = instance.test;
        details->number = count++;
        details->link_name = arena_strdup(
            reader->arena, libclang_string(clang, clang->Cursor_getMangling(instance.cursor)));
        if (!add_routine(walk, instance.cursor, instance.cursor, whole, body))
            break;
        last = &reader->unit->routines.items[reader->unit->routines.count - 1];
        if (count > 1)
            last->symbol = arena_copy(reader->arena, &symbol, sizeof symbol);
        if (stmt_loop_depth(last->body) == 0)
            break;
    }
    return count > 0;
}

static void read_routine(Walk *walk, CXCursor named, CXCursor function)
{
    Reader *reader = &walk->reader;
    const Text *text = reader->text;
    Span body = text_extent(text, libclang_body(reader->clang, function));
    if (!body.source || !text_token_is(text, text_token_at(text, body.begin), "{") ||
        !text_token_is(text, text_token_at(text, body.end) - 1, "}"))
        return;
    Span whole = span_join(body, text_extent(text, named));
    const CursorList *instances =
        g_hash_table_lookup(reader->uses.instances, GINT_TO_POINTER(body.begin));
    if (instances && !reader->details->is_literal && add_instances(walk, instances, whole, body))
        return;
    enter_routine(walk, named);
    add_routine(walk, named, function, whole, body);
}

static bool holds_functions(CXCursor cursor)
{
    return cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
           cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_FriendDecl || cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

static void read_declarations(Walk *walk, const CursorList *declarations, bool is_file_scope);

static void read_declaration_here(Walk *walk, CXCursor cursor)
{
    const Clang *clang = walk->reader.clang;
    CursorList children = libclang_children(clang, cursor);
    int outer = walk->parameters.count;
    for (int i = 0; i < children.count; i++)
        if (children.items[i].kind >= CXCursor_TemplateTypeParameter &&
            children.items[i].kind <= CXCursor_TemplateTemplateParameter)
            VECTOR_PUSH(clang->arena, &walk->parameters, children.items[i]);
    /* The parameters of a partial specialization are not those of its instances, so spoil the list.
     */
    if (cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
        VECTOR_PUSH(clang->arena, &walk->parameters, cursor);
    CXCursor value = cursor.kind == CXCursor_VarDecl && children.count
                         ? libclang_written(clang, children.items[children.count - 1])
                         : cursor;
    if (libclang_is_function(cursor) || value.kind == CXCursor_LambdaExpr)
        read_routine(walk, cursor, value);
    else if (holds_functions(cursor))
        read_declarations(walk, &children, false);
    walk->parameters.count = outer;
}

static void read_declarations(Walk *walk, const CursorList *declarations, bool is_file_scope)
{
    const Clang *clang = walk->reader.clang;
    for (int i = 0; i < declarations->count; i++) {
        CXCursor cursor = declarations->items[i];
        if (is_file_scope &&
            (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_TypedefDecl))
            g_hash_table_add(walk->declared, (void *)libclang_name(clang, cursor));
        if (is_file_scope && cursor.kind == CXCursor_LinkageSpec) {
            CursorList inside = libclang_children(clang, cursor);
            read_declarations(walk, &inside, true);
        } else if (clang->isDeclaration(cursor.kind) &&
                   libclang_expansion_offset(clang, clang->getCursorLocation(cursor)) >= 0) {
            read_declaration_here(walk, cursor);
        }
    }
}

static Unit *new_unit(Arena *arena, const Language *language, const Source *source,
                      const Dialect *dialect)
{
    UnitDetails *details = ARENA_NEW(arena, UnitDetails);
    *details = (UnitDetails){.is_cpp = dialect->is_cpp,
                             .is_before_cpp17 = dialect->is_before_cpp17,
                             .is_c89 = dialect->is_c89,
                             .loose = arena_pointer_table(arena),
                             .opaque = arena_pointer_table(arena),
                             .assigning = arena_pointer_table(arena),
                             .shapes = arena_pointer_table(arena),
                             .inlined = arena_pointer_table(arena),
                             .pragmas = arena_pointer_table(arena)};
    Unit *unit = ARENA_NEW(arena, Unit);
    *unit = (Unit){.arena = arena,
                   .source = source,
                   .language = language,
                   .rules = {.strict_aliasing = dialect->strict_aliasing,
                             .signed_overflow_wraps = dialect->overflow_wraps,
                             .rows_may_spill = true,
                             .short_circuits = true,
                             .switch_falls_through = true,
                             .has_pointers = true},
                   .names = arena_string_table(arena),
                   .details = details};
    reserve_words(unit);
    return unit;
}

static bool read_unit(const Clang *clang, Unit *unit, const ReadOptions *options,
                      const Dialect *dialect, const ClangCall *call, Diag *diag)
{
    CursorList top = libclang_children(clang, clang->getTranslationUnitCursor(clang->unit));
    UnitDetails *details = (UnitDetails *)unit->details;
    details->is_literal = options->is_literal;
    GHashTable *confirmed = c_compiler_macros(clang, &top, unit->source, options, dialect);
    Walk walk = {.reader = {.clang = clang,
                            .arena = unit->arena,
                            .unit = unit,
                            .details = details,
                            .text = text_scan(clang, &top, confirmed, unit),
                            .uses = uses_scan(clang, &top, details->is_cpp),
                            .is_header = options->includer != NULL,
                            .inner_names = arena_string_table(clang->arena),
                            .records = arena_pointer_table(clang->arena),
                            .hidden = arena_pointer_table(clang->arena),
                            .aliases = arena_pointer_table(clang->arena),
                            .iterators = arena_pointer_table(clang->arena),
                            .varying = arena_pointer_table(clang->arena),
                            .symbols = arena_pointer_table(clang->arena)},
                 .diag = diag,
                 .declared = arena_string_table(clang->arena)};
    if (walk.reader.uses.is_too_deep) {
        diag_error(diag, text_extent(walk.reader.text, walk.reader.uses.too_deep),
                   "statements and operators nest more than %d deep here, which is whet's limit",
                   C_DEEPEST_NESTING);
        return false;
    }
    if (details->is_cpp)
        clang->visitChildren(clang->getTranslationUnitCursor(clang->unit), note_inner,
                             &walk.reader);
    if (!details->is_literal) {
        details->bindings =
            bindings_scan(unit->arena, clang, &top, walk.reader.uses.instances, NULL);
        details->bindings->call = *call;
    }
    unit->rules.strict_aliasing &=
        !walk.reader.uses.mixes_types && !strstr(unit->source->text, "no-strict-aliasing");
    read_unseen_in_file(&walk.reader, &top);
    details->includes_end = find_includes_end(walk.reader.text);
    read_declarations(&walk, &top, true);
    return true;
}

Unit *c_read(Arena *arena, const Language *language, const Source *source,
             const ReadOptions *options, Diag *diag)
{
    Arena *scratch = arena_new();
    Dialect dialect = dialect_find(scratch, options, language == &language_cpp);
    Unit *unit = new_unit(arena, language, source, &dialect);
    Clang *clang = libclang_load(scratch, diag);
    ClangCall call = {0};
    bool is_read = clang && c_parse(clang, source, options, &dialect, arena, &call, diag) &&
                   read_unit(clang, unit, options, &dialect, &call, diag);
    arena_free(scratch);
    return is_read ? unit : NULL;
}
