/* The variables of compiled code: their kinds, and where they surely have a value. */
#include "matlab/compile/lower.h"

#include <string.h>

/* What C, its headers or the compiled file have taken. */
static const char reserved[] =
    "^(auto|bool|case|char|const|default|do|double|enum|extern|float|goto|inline|int|long|register|"
    "restrict|short|signed|sizeof|static|struct|typedef|typeof|typeof_unqual|union|unsigned|void|"
    "volatile|asm|alignas|alignof|constexpr|nullptr|static_assert|thread_local|true|false|linux|"
    "unix|i386|atan2|hypot|isnan|isinf|isfinite|math_errhandling|Value|Range|Subscript|Bits|NULL|"
    "NAN|WHET_MEX_H|"
    "INFINITY|MAXFLOAT|(tmp|range|result)\\d+|(m|M|fn|global|FP|HUGE|MATH|SIG|SIZE|WCHAR|WINT|"
    "PTRDIFF)_.*|"
    "U?INT.*_.*|SNAN.*|.*_t?)$";

static Variable *add_variable(Lower *lower, Variables *list, const char *name, const char *in_c)
{
    Variable *variable = ARENA_NEW(lower->arena, Variable);
    *variable = (Variable){name, ARENA_NEW(lower->arena, Symbol), KIND_NONE, .number = list->count};
    *variable->symbol = (Symbol){.name = in_c, .type = &type_double};
    VECTOR_PUSH(lower->arena, list, variable);
    return variable;
}

static Variable *look_up(const Variables *list, const char *name)
{
    for (int i = 0; i < list->count; i++)
        if (g_str_equal(list->items[i]->name, name))
            return list->items[i];
    return NULL;
}

Variable *variables_find(Lower *lower, Frame *frame, const char *name)
{
    Variable *variable = look_up(&frame->variables, name);
    if (variable)
        return variable;
    if (frame->variables.count == MOST_VARIABLES) {
        lower_refuse(lower, lower->site->stmt->span, "not-compilable",
                     "it has more than %d variables", MOST_VARIABLES);
        return frame->variables.items[0];
    }
    const char *in_c = name;
    if (*name == '_')
        in_c = arena_printf(lower->arena, "m_user%s", name);
    else if (g_regex_match_simple(reserved, name, G_REGEX_RAW, 0))
        in_c = arena_printf(lower->arena, "%s_", name);
    return add_variable(lower, &frame->variables, name, in_c);
}

Kind variables_kind(const Variable *variable)
{
    return variable->kind == KIND_NONE ? KIND_DOUBLE : variable->kind;
}

const Alias *variables_alias(const Aliases *aliases, const char *name)
{
    for (int i = aliases->count - 1; i >= 0; i--)
        if (g_str_equal(aliases->items[i].name, name))
            return &aliases->items[i];
    return NULL;
}

static const Alias *alias_of(const Lower *lower, const char *name)
{
    return variables_alias(lower->lambda ? lower->lambda : &lower->frame->aliases, name);
}

/* After `load` or another script, a name that is no function's must be a variable's. */
bool variables_has(Lower *lower, const Symbol *symbol)
{
    Gives gives;
    bool takes_array;
    if (symbol->kind != SYMBOL_ROUTINE || alias_of(lower, symbol->name))
        return true;
    return !lower->frame->signature && !lower->lambda && lower->known.is_open &&
           !calls_is_users(lower, symbol->name) && !output_is_statement(symbol->name) &&
           !builtins_describe(symbol->name, &gives, &takes_array);
}

static void set_flag(Lower *lower, bool *flag)
{
    lower->has_changed |= !*flag;
    *flag = true;
}

static void widen(Lower *lower, Variable *variable, Kind kind)
{
    Kind wider = variable->kind == KIND_NONE || variable->kind == kind ? kind : KIND_VALUE;
    lower->has_changed |= wider != variable->kind;
    variable->kind = wider;
    variable->symbol->type = tree_type(wider);
}

static bool has_value(const Frame *frame, const Variable *variable)
{
    return (frame->assigned.bits[variable->number / 64] >> (variable->number % 64)) & 1;
}

/* The compiled statement reaches its own routine's persistent and global variables by their names
 * there. A function's would be out of reach. */
static Variable *own_variable(Lower *lower, const Expr *name)
{
    const Symbol *symbol = name->as.symbol;
    if (lower->lambda || (symbol->kind == SYMBOL_GLOBAL && lower->frame->signature))
        lower_refuse(lower, name->span, "not-compilable",
                     "'%s' is persistent, or is not known to have been declared or captured here",
                     symbol->name);
    return variables_find(lower, lower->frame, symbol->name);
}

static void note_input(Lower *lower, Variable *variable)
{
    if (!variable->is_input)
        widen(lower, variable,
              lower->speculates ? hints_kind(lower, lower->frame, variable->name) : KIND_VALUE);
    set_flag(lower, &variable->is_input);
}

Code variables_read(Lower *lower, const Expr *name, bool is_operand)
{
    const Symbol *symbol = name->as.symbol;
    const Alias *alias = alias_of(lower, symbol->name);
    if (alias)
        return alias->code;
    const Closure *closure = calls_outer_closure(lower, symbol);
    if (closure)
        return (Code){KIND_CLOSURE, .closure = closure};
    Frame *frame = lower->frame;
    Variable *variable = own_variable(lower, name);
    bool is_sure = has_value(frame, variable);
    if (!is_sure && !frame->signature) {
        note_input(lower, variable);
        variable->is_required =
            !variable->is_counter && (!variable->is_assigned || symbol->kind == SYMBOL_PARAMETER ||
                                      known_has(&lower->known, name, VALUE_DEFINED));
        is_sure = variable->is_required;
    }
    variable->needs_class |= !is_operand;
    Code code = {variables_kind(variable), .c = build_variable(lower->arena, variable->symbol)};
    if (!is_sure)
        code.c = tree_call(lower, code.c->type, code.kind == KIND_VALUE ? "m_defined" : "m_checked",
                           EXPRS(code.c));
    return code;
}

static const char *quoted_text(Arena *arena, const Expr *expr)
{
    const char *text = expr->kind == EXPR_LITERAL ? expr->as.text : "";
    return *text == '\'' || *text == '"' ? arena_strndup(arena, text + 1, strlen(text) - 2) : "";
}

Code variables_exist(Lower *lower, const Expr *call)
{
    Frame *frame = lower->frame;
    if (g_strcmp0(form_callee(call), "exist") != 0 || call->operands.count != 3 ||
        !frame->signature || lower->lambda || calls_is_users(lower, "exist") ||
        !g_str_equal(quoted_text(lower->arena, call->operands.items[2]), "var"))
        return (Code){0};
    const char *name = quoted_text(lower->arena, call->operands.items[1]);
    const Symbol *symbol =
        g_hash_table_lookup(((const Workspace *)frame->routine->details)->variables, name);
    if (!symbol || symbol->kind == SYMBOL_GLOBAL)
        return (Code){0};
    if (alias_of(lower, name))
        return (Code){KIND_DOUBLE, .c = tree_word(lower, "1.0")};
    const Variable *variable = variables_find(lower, frame, name);
    return tree_double(lower, variable->kind == KIND_VALUE ? "m_exists" : "m_number_exists",
                       EXPRS(build_variable(lower->arena, variable->symbol)));
}

void variables_assign(Lower *lower, Variable *variable, Kind kind)
{
    widen(lower, variable, kind);
    set_flag(lower, &variable->is_assigned);
    lower->frame->assigned.bits[variable->number / 64] |= UINT64_C(1) << (variable->number % 64);
}

/* NULL unless the name is declared global. */
static const Expr *assigned_global(Lower *lower, const Expr *name)
{
    const Alias *alias = alias_of(lower, name->as.symbol->name);
    if (!alias)
        return NULL;
    if (alias->code.kind == KIND_CLOSURE)
        return lower_refuse(lower, name->span, "not-compilable",
                            "'%s' holds a function handle, and is assigned again", alias->name)
            .c;
    look_up(&lower->globals, alias->name)->is_assigned = true;
    return alias->code.c;
}

const Expr *variables_write(Lower *lower, const Expr *name, Code value)
{
    const Expr *global = assigned_global(lower, name);
    if (global)
        return tree_set(lower, global, tree_boxed(lower, value));
    Variable *variable = own_variable(lower, name);
    variables_assign(lower, variable, MIN(value.kind, KIND_VALUE));
    return tree_set(lower, build_variable(lower->arena, variable->symbol),
                    variable->kind == KIND_VALUE ? tree_boxed(lower, value) : value.c);
}

const Expr *variables_answer(Lower *lower, Code value)
{
    const Symbol *answer = symbol_fresh(lower->arena, "ans", &type_unknown);
    return variables_write(lower, build_variable(lower->arena, answer), value);
}

const Expr *variables_place(Lower *lower, const Expr *name)
{
    const Expr *global = assigned_global(lower, name);
    if (global)
        return tree_address(lower, global);
    Variable *variable = own_variable(lower, name);
    if (!lower->frame->signature && !has_value(lower->frame, variable))
        set_flag(lower, &variable->is_input);
    variables_assign(lower, variable, KIND_VALUE);
    return tree_address(lower, build_variable(lower->arena, variable->symbol));
}

static void declare_global(Lower *lower, Span span, const char *name)
{
    Frame *frame = lower->frame;
    const Variable *local = look_up(&frame->variables, name);
    if (local)
        lower_refuse(lower, span, "not-compilable", "'%s' is used before it is declared global",
                     name);
    Variable *global = look_up(&lower->globals, name);
    if (!global) {
        global = add_variable(lower, &lower->globals, name,
                              arena_printf(lower->arena, "global_%s", name));
        global->symbol->kind = SYMBOL_GLOBAL;
        widen(lower, global, KIND_VALUE);
    }
    lower->has_changed |= frame->symbol->purity != PURITY_UNKNOWN;
    frame->symbol->purity = PURITY_UNKNOWN;
    VECTOR_PUSH(lower->arena, &frame->aliases,
                (Alias){name, {KIND_VALUE, .c = build_variable(lower->arena, global->symbol)}});
}

void variables_declare_global(Lower *lower, const Stmt *declaration)
{
    const char *text = span_text(lower->arena, declaration->span);
    if (lower->frame->depth > 1 ||
        !g_regex_match_simple("\\Aglobal[\\w \\t]*;?\\z", text, G_REGEX_RAW, 0)) {
        lower_refuse(lower, declaration->span, "not-compilable",
                     "only a plain `global` outside any block can be compiled");
        return;
    }
    g_auto(GStrv) names = g_strsplit_set(text + strlen("global"), " \t;", -1);
    for (char **name = names; *name; name++)
        if (**name)
            declare_global(lower, declaration->span, arena_strdup(lower->arena, *name));
}
