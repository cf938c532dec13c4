/* Finds the calls that change the search path, and evaluates the texts that they are given. */
#include "lang/matlab/read/folders.h"

#include "base/files.h"

#include <string.h>

enum { DEEPEST_VARIABLE = 6 };

/* Stands before a folder, in a list of them, for the folder and all below it. */
#define TREE "\1"

typedef struct {
    Arena *arena;
    const Unit *unit;
    const Routine *routine;
    FolderRequests *requests;
    int depth;
} Search;

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool evaluates_text(const char *name)
{
    return g_strv_contains(NAMES("eval", "evalc", "evalin"), name);
}

bool folders_are_changed_by(const char *name)
{
    return evaluates_text(name) || g_strv_contains(NAMES("addpath", "path", "userpath", "cd",
                                                         "chdir", "run", "source", "import", "pkg"),
                                                   name);
}

/* The name that a call, a bare name or a command calls; else "". */
static const char *callee_of(const Expr *expr)
{
    const char *name = form_callee(expr);
    return name ? name : "";
}

static const char *text_of(Search *search, const Expr *expr);

/* The texts from operand `first` on, joined; NULL unless all are known. */
static const char *join(Search *search, const Expr *expr, int first, const char *separator)
{
    GString *all = arena_string(search->arena);
    for (int i = first; i < expr->operands.count; i++) {
        const char *part = text_of(search, expr->operands.items[i]);
        if (!part)
            return NULL;
        g_string_append_printf(all, "%s%s", all->len > 0 ? separator : "", part);
    }
    return all->str;
}

typedef struct {
    const Symbol *symbol;
    int count;
} Assignments;

/* The variable that gets a call's first result. */
static const Symbol *first_target(const Expr *target)
{
    const Expr *first = target;
    while ((form_of(first) == FORM_MATRIX || form_of(first) == FORM_ROW) && first->operands.count)
        first = first->operands.items[0];
    return expr_variable(first);
}

static bool count_inner_assignment(const Expr *expr, void *context)
{
    Assignments *found = context;
    found->count +=
        expr->kind == EXPR_ASSIGN && expr_mentions(expr->operands.items[0], found->symbol);
    return true;
}

static bool count_assignment(const Stmt *stmt, void *context)
{
    Assignments *found = context;
    found->count +=
        stmt->kind == STMT_ASSIGN && expr_mentions(stmt->as.assign.target, found->symbol);
    return true;
}

/* Of a variable that is assigned to once, under no condition. */
static const char *text_of_variable(Search *search, const Symbol *symbol)
{
    if (symbol->kind != SYMBOL_LOCAL || search->depth == DEEPEST_VARIABLE)
        return NULL;
    const Stmt *body = search->routine->body;
    Assignments found = {.symbol = symbol};
    stmt_walk(body, count_assignment, &found);
    stmt_walk_exprs(body, count_inner_assignment, &found);
    const char *text = NULL;
    search->depth++;
    for (int i = 0; found.count == 1 && i < stmt_child_count(body); i++) {
        const Stmt *stmt = stmt_child(body, i);
        if (stmt->kind == STMT_ASSIGN && stmt->as.assign.op == OP_NONE &&
            first_target(stmt->as.assign.target) == symbol)
            text = text_of(search, stmt->as.assign.value);
    }
    search->depth--;
    return text;
}

static const char *text_of_call(Search *search, const Expr *call, const char *name)
{
    Arena *arena = search->arena;
    if (g_strv_contains(NAMES("pwd", "cd"), name))
        return ".";
    if (g_str_equal(name, "path")) /* all of which is searched already */
        return "";
    if (g_strv_contains(NAMES("filesep", "pathsep"), name))
        return *name == 'f' ? "/" : ":";
    const char *given = join(search, call, 1, g_str_equal(name, "fullfile") ? "/" : "");
    if (!given || g_strv_contains(NAMES("fullfile", "strcat", "horzcat"), name))
        return given;
    if (g_str_equal(name, "genpath"))
        return arena_printf(arena, TREE "%s", given);
    if (g_str_equal(name, "fileparts"))
        return g_str_has_suffix(given, ".") ? path_join(arena, given, "..")
                                            : path_folder(arena, given);
    const Expr *argument = call->operands.count == 2 ? call->operands.items[1] : NULL;
    bool is_own_file =
        g_str_equal(name, "mfilename") && g_str_has_prefix(given, "fullpath") && argument;
    return is_own_file ? path_absolute(arena, NULL, search->unit->source->path) : NULL;
}

static const char *text_of(Search *search, const Expr *expr)
{
    expr = expr_strip(expr);
    Form form = form_of(expr);
    if (expr->kind == EXPR_LITERAL && strchr("'\"", *expr->as.text))
        return arena_strndup(search->arena, expr->as.text + 1, strlen(expr->as.text) - 2);
    if (form == FORM_ROW || (form == FORM_MATRIX && expr->operands.count == 1))
        return join(search, expr, 0, "");
    if (g_str_equal(callee_of(expr), "which") && expr->operands.count == 2 &&
        g_str_equal(callee_of(expr->operands.items[1]), "mfilename"))
        return path_absolute(search->arena, NULL, search->unit->source->path);
    if (*callee_of(expr))
        return text_of_call(search, expr, callee_of(expr));
    return expr->kind == EXPR_VARIABLE ? text_of_variable(search, expr->as.symbol) : NULL;
}

/* A call's arguments or a command's words, with NULL for each that is not known. */
static StringList arguments_of(Search *search, const Expr *call)
{
    StringList texts = {0};
    for (int i = 1; i < call->operands.count; i++) {
        const Expr *argument = call->operands.items[i];
        const char *text = argument->kind == EXPR_INTEGER ? "" : text_of(search, argument);
        VECTOR_PUSH(search->arena, &texts, text);
    }
    if (form_of(call) != FORM_COMMAND)
        return texts;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(span_text(search->arena, call->span), NULL, &words, NULL))
        VECTOR_PUSH(search->arena, &texts, NULL);
    for (int i = 1; words && words[i]; i++)
        VECTOR_PUSH(search->arena, &texts, arena_strdup(search->arena, words[i]));
    return texts;
}

static void request(const Search *search, FolderUse use, const char *path)
{
    VECTOR_PUSH(search->arena, search->requests, (FolderRequest){use, path});
}

static void request_list(const Search *search, const char *list)
{
    g_auto(GStrv) entries = g_strsplit(list, ":", -1);
    for (char **entry = entries; *entry; entry++) {
        bool is_tree = **entry == *TREE;
        if (**entry && **entry != '-')
            request(search, is_tree ? FOLDER_TREE : FOLDER_ADDED,
                    arena_strdup(search->arena, *entry + is_tree));
    }
}

static bool names_a_changer(const char *code)
{
    g_auto(GStrv) words = g_regex_split_simple("\\W+", code, G_REGEX_RAW, 0);
    bool names = false;
    for (char **word = words; *word; word++)
        names |= folders_are_changed_by(*word);
    return names;
}

static void follow_call(Search *search, const Expr *call, const char *name)
{
    StringList texts = arguments_of(search, call);
    bool runs = g_strv_contains(NAMES("run", "source"), name);
    for (int i = 0; i < (runs ? MIN(texts.count, 1) : texts.count); i++) {
        const char *text = texts.items[i];
        if (!text || (evaluates_text(name) && names_a_changer(text)) ||
            (g_str_equal(name, "pkg") && g_str_equal(text, "load")))
            request(search, FOLDER_UNKNOWN, NULL);
        else if (g_str_has_suffix(name, "path"))
            request_list(search, text);
        else if (runs || g_str_equal(name, "import"))
            request(search, runs ? FOLDER_SCRIPT : FOLDER_IMPORT, text);
        else if (*name == 'c' && !evaluates_text(name))
            request(search, FOLDER_ENTERED, text);
    }
}

/* A handle or a name in quotes may be called with anything. */
static bool find_call(const Expr *expr, void *context)
{
    Search *search = context;
    const char *name = callee_of(expr);
    if (folders_are_changed_by(name))
        follow_call(search, expr, name);
    const char *passed = NULL;
    if (form_of(expr) == FORM_HANDLE)
        passed = span_text(search->arena, expr->span) + 1;
    else if (expr->operands.count > 1 &&
             g_strv_contains(NAMES("feval", "cellfun", "builtin", "str2func"), name))
        passed = text_of(search, expr->operands.items[1]);
    if (passed && names_a_changer(passed))
        request(search, FOLDER_UNKNOWN, NULL);
    return true;
}

void folders_requested(Arena *arena, const Unit *unit, FolderRequests *requests)
{
    for (int i = 0; i < unit->routines.count; i++) {
        Search search = {arena, unit, &unit->routines.items[i], requests, 0};
        stmt_walk_exprs(search.routine->body, find_call, &search);
    }
}
