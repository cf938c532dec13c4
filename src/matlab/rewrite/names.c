/* Whether the names of functions in a rewrite mean the engine's own. */
#include "matlab/rewrite/names.h"

#include "lang/matlab/read/folders.h"
#include "matlab/analysis/builtins.h"

/* What `which` says of the functions that come with Octave and with MATLAB. */
static const char engine_files[] =
    "^built-in|^libinterp|[\\\\/](octave[\\\\/][^\\\\/]+[\\\\/]m|toolbox[\\\\/]matlab)[\\\\/]";

/* What the functions that new code calls go on to call, where Octave has them as .m files. */
static const struct {
    const char *name, *calls;
} library[] = {
    {"accumarray", "all any isempty length max numel size zeros"},
    {"circshift", "any find fix isempty isscalar isvector length ndims rem repmat size zeros"},
    {"cross", "cat columns find isempty ndims ones rows size size_equal"},
    {"fliplr", "flip ndims size"},
    {"flipud", "flip ndims size"},
    {"mean", "all any fix ndims numel size sum"},
    {"ndgrid", "all isempty length max ndims numel ones prod repmat reshape size zeros"},
    {"randi", "all ceil fix flintmax floor numel prod reshape sqrt"},
    {"repmat", "all isempty length max ndims numel ones prod reshape size"},
    {"vecnorm", "abs rem sqrt sum"},
};

typedef struct {
    Checks *checks;
    const MatlabFile *file;
    const Workspace *workspace;
    SymbolList trusted; /* the functions whose meaning the rewrite relies on, each name once */
    const char *taken;
    const Expr *path_change;
} Names;

static void trust(Names *names, const Symbol *symbol)
{
    if (symbol->is_generated && (g_hash_table_contains(names->workspace->variables, symbol->name) ||
                                 g_hash_table_contains(names->file->functions, symbol->name)))
        names->taken = symbol->name;
    for (int i = 0; i < names->trusted.count; i++)
        if (g_str_equal(names->trusted.items[i]->name, symbol->name))
            return;
    VECTOR_PUSH(names->checks->arena, &names->trusted, symbol);
}

static void trust_name(Names *names, const char *name)
{
    trust(names,
          code_call(names->checks->arena, name, (ExprList){0})->operands.items[0]->as.symbol);
}

static bool find_names(const Expr *expr, void *context)
{
    Names *names = context;
    const char *name = form_callee(expr);
    /* A copy of a command that follows an assignment to its name would be read as an expression. */
    if (form_of(expr) == FORM_COMMAND &&
        g_hash_table_contains(names->workspace->variables,
                              expr->operands.items[0]->as.symbol->name))
        names->taken = expr->operands.items[0]->as.symbol->name;
    if (name && folders_are_changed_by(name))
        names->path_change = expr;
    if (expr->kind == EXPR_LITERAL && *expr->as.text == '@')
        trust_name(names, expr->as.text + 1);
    if (name && expr->kind == EXPR_VARIABLE &&
        (expr->as.symbol->is_generated || builtin_of(names->checks->site->unit, expr)))
        trust(names, expr->as.symbol);
    return true;
}

static void find_in_conditions(Names *names, const ExprList *conditions)
{
    for (int i = 0; i < conditions->count; i++)
        expr_walk(conditions->items[i], find_names, names);
}

/* Data that is loaded may well be called `size` or `gamma`, but not `isreal`. */
static void test_variables(const Names *names, ExprList *tests)
{
    Arena *arena = names->checks->arena;
    for (int i = 0; i < names->trusted.count; i++) {
        const Symbol *symbol = names->trusted.items[i];
        if (!symbol->is_generated ||
            !(g_str_has_prefix(symbol->name, "is") || g_str_equal(symbol->name, "exist")))
            VECTOR_PUSH(arena, tests,
                        build_unary(arena, OP_NOT, checks_exists(names->checks, symbol)));
    }
}

/* The caller's variables do not matter to these. */
static void trust_library(Names *names)
{
    for (int i = 0, count = names->trusted.count; i < count; i++)
        for (size_t k = 0; k < G_N_ELEMENTS(library); k++) {
            if (!g_str_equal(names->trusted.items[i]->name, library[k].name))
                continue;
            g_auto(GStrv) calls = g_strsplit(library[k].calls, " ", -1);
            for (char **call = calls; *call; call++) {
                Symbol *symbol = ARENA_NEW(names->checks->arena, Symbol);
                symbol->name = arena_strdup(names->checks->arena, *call);
                if (g_hash_table_contains(names->file->functions, *call))
                    names->taken = symbol->name;
                trust(names, symbol);
            }
        }
}

/* `which` does not show a method in a folder @double. */
static void test_files(const Names *names, ExprList *tests)
{
    Arena *arena = names->checks->arena;
    ExprList functions = {0}, methods = {0};
    for (int i = 0; i < names->trusted.count; i++) {
        const char *name = names->trusted.items[i]->name;
        if (g_str_equal(name, "typeinfo")) /* MATLAB has none, and is not asked for it */
            continue;
        VECTOR_PUSH(arena, &functions, code_quote(arena, name));
        VECTOR_PUSH(arena, &methods, code_quote(arena, arena_printf(arena, "@double/%s", name)));
    }
    const Expr *files =
        code_call(arena, "cellfun",
                  EXPRS(code_literal(arena, "@which"), code_row(arena, FORM_CELL, functions),
                        code_quote(arena, "UniformOutput"), build_integer(arena, 0)));
    const Expr *matches = code_call(arena, "regexp", EXPRS(files, code_quote(arena, engine_files)));
    const Expr *faults[] = {
        code_call(arena, "cellfun", EXPRS(code_quote(arena, "isempty"), matches)),
        code_call(arena, "cellfun",
                  EXPRS(code_literal(arena, "@exist"), code_row(arena, FORM_CELL, methods)))};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        VECTOR_PUSH(arena, tests,
                    build_unary(arena, OP_NOT, code_call(arena, "any", EXPRS(faults[i]))));
}

const Refusal *names_check(Checks *checks, const Stmt *fast)
{
    const Site *site = checks->site;
    Guard *guard = &checks->guard;
    Names names = {checks, site->unit->details, .workspace = site->routine->details};
    stmt_walk_exprs(site->stmt, find_names, &names);
    stmt_walk_exprs(fast, find_names, &names);
    if (guard->probe)
        stmt_walk_exprs(guard->probe, find_names, &names);
    find_in_conditions(&names, &guard->conditions);
    ExprList tests = {0};
    if (checks->known.is_open)
        test_variables(&names, &tests);
    trust_library(&names);
    if (names.file->has_unknown_path && names.trusted.count > 0)
        test_files(&names, &tests);
    find_in_conditions(&names, &tests);
    if (guard->buffers.count > 0 && g_hash_table_contains(names.file->functions, "clear"))
        names.taken = "clear";
    for (int i = 0; i < guard->conditions.count; i++)
        VECTOR_PUSH(checks->arena, &tests, guard->conditions.items[i]);
    guard->conditions = tests;
    if (names.taken)
        return pass_refuse(
                   site, NOWHERE, "shadowed",
                   "needs the function '%s', but a variable or a function of yours has that "
                   "name; rename it",
                   names.taken)
            .refusal;
    if (names.file->has_unknown_path && names.path_change)
        return pass_refuse(site, names.path_change->span, "shadowed",
                           "'%s' may change which functions the loop calls; do it before the loop",
                           form_callee(names.path_change))
            .refusal;
    return NULL;
}
