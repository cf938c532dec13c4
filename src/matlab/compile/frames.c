/* The functions of the C file: what each declares, does on entry, and leaves. */
#include "matlab/compile/lower.h"

enum { MOST_FRAMES = 200 };

static const Workspace *workspace_of(const Frame *frame)
{
    return frame->routine->details;
}

static void add_step(Lower *lower, StmtList *items, const char *name, ExprList arguments)
{
    const Stmt *step = tree_statement(lower, tree_call(lower, &type_void, name, arguments));
    VECTOR_PUSH(lower->arena, items, step);
}

static const Expr *no_value(const Lower *lower, const Type *type)
{
    return tree_word(lower, type == &type_value ? "NULL" : "M_UNSET");
}

static const Expr *checked(Lower *lower, const Expr *variable)
{
    return tree_call(lower, variable->type,
                     variable->type == &type_value ? "m_defined" : "m_checked", EXPRS(variable));
}

static const Expr *class_word(const Lower *lower, const Variable *variable)
{
    if (variable->kind == KIND_LOGICAL)
        return tree_word(lower, "M_LOGICAL");
    return tree_word(lower, variable->needs_class || variable->is_assigned ? "M_DOUBLE" : "M_CHAR");
}

static const Expr *first_value(Lower *lower, const Variable *variable)
{
    const Type *type = variable->symbol->type;
    if (!variable->is_input)
        return no_value(lower, type);
    const Expr *name = tree_string(lower, variable->name);
    const Expr *loaded =
        type == &type_value
            ? tree_value(lower, "m_load", EXPRS(name)).c
            : tree_double(lower, "m_load_number", EXPRS(name, class_word(lower, variable))).c;
    return variable->is_required ? checked(lower, loaded) : loaded;
}

static void declare_all(Lower *lower, const Frame *frame, StmtList *items)
{
    for (int i = 0; i < frame->variables.count; i++) {
        const Variable *variable = frame->variables.items[i];
        if (symbol_list_has(&frame->parameters, variable->symbol))
            continue;
        const Stmt *declaration =
            build_declare(lower->arena, variable->symbol, first_value(lower, variable));
        VECTOR_PUSH(lower->arena, items, declaration);
    }
    for (int i = 0; i < frame->temporaries.count; i++) {
        const Symbol *symbol = frame->temporaries.items[i];
        if (!symbol_list_has(&frame->parameters, symbol))
            VECTOR_PUSH(
                lower->arena, items,
                build_declare(lower->arena, symbol,
                              symbol->type == &type_value ? no_value(lower, symbol->type) : NULL));
    }
}

static void add_body(const Lower *lower, const Frame *frame, const Stmt *body, StmtList *items)
{
    VECTOR_PUSH(lower->arena, items, body);
    if (!frame->has_return)
        return;
    Stmt *label = build_stmt(lower->arena, STMT_LABEL);
    label->as.label.name = "done";
    VECTOR_PUSH(lower->arena, items, label);
}

static void begin_round(Lower *lower, Frame *frame)
{
    frame->round = lower->round;
    frame->parameters = frame->temporaries = (SymbolList){0};
    frame->aliases = (Aliases){0};
    frame->assigned = (Assigned){0};
    lower->frame = frame;
    lower->unit = frame->unit;
    lower->lambda = NULL;
    lower->ending = (Ending){0};
}

/* The names that the routine has declared global by then are those that its callees mean too. */
static void declare_outer_globals(Lower *lower)
{
    const StmtList *items = &workspace_of(lower->frame)->as_read->as.block.items;
    for (int i = 0; i < items->count && items->items[i]->span.end <= lower->site->stmt->span.begin;
         i++) {
        const Stmt *item = items->items[i];
        if (item->kind == STMT_OPAQUE && g_str_equal(item->as.opaque.form, FORM_SHARING) &&
            item->as.opaque.parts.count == 0 && item->span.source->text[item->span.begin] == 'g')
            variables_declare_global(lower, item);
    }
}

/* A variable that is global in some other way would be two variables in C. */
static void check_globals(Lower *lower, const Frame *frame)
{
    for (int i = 0; i < frame->variables.count; i++)
        for (int k = 0; k < lower->globals.count; k++)
            if (g_str_equal(frame->variables.items[i]->name, lower->globals.items[k]->name))
                lower_refuse(
                    lower, lower->site->stmt->span, "not-compilable",
                    "'%s' is global in a function that the loop calls, and may be so here too",
                    lower->globals.items[k]->name);
}

void frames_statement(Lower *lower, Frame *frame)
{
    begin_round(lower, frame);
    declare_outer_globals(lower);
    const Stmt *body = lower_stmt(lower, lower->site->stmt);
    StmtList items = {0};
    check_globals(lower, frame);
    declare_all(lower, frame, &items);
    for (int i = 0; i < frame->aliases.count && builtins_trust(lower, "isglobal"); i++)
        add_step(lower, &items, "m_expect_global",
                 EXPRS(tree_string(lower, frame->aliases.items[i].name)));
    for (int i = 0; i < lower->globals.count; i++) {
        const Variable *global = lower->globals.items[i];
        const Expr *value =
            tree_value(lower, "m_load_global", EXPRS(tree_string(lower, global->name))).c;
        VECTOR_PUSH(
            lower->arena, &items,
            build_assign(lower->arena, build_variable(lower->arena, global->symbol), value));
    }
    add_body(lower, frame, body, &items);
    for (int i = 0; i < frame->variables.count + lower->globals.count; i++) {
        bool is_global = i >= frame->variables.count;
        const Variable *variable = is_global ? lower->globals.items[i - frame->variables.count]
                                             : frame->variables.items[i];
        const Expr *name = tree_string(lower, variable->name),
                   *value = build_variable(lower->arena, variable->symbol);
        if (variable->is_assigned && variable->kind == KIND_VALUE)
            add_step(lower, &items, is_global ? "m_save_global" : "m_save", EXPRS(name, value));
        else if (variable->is_assigned)
            add_step(lower, &items, "m_save_number",
                     EXPRS(name, value, class_word(lower, variable)));
    }
    frame->body = build_scope(lower->arena, items.items, items.count);
}

Variable *frames_result(Lower *lower, Frame *frame, int index)
{
    return variables_find(lower, frame, workspace_of(frame)->results.items[index]->name);
}

/* The closure as the callee sees it, with a parameter for each value that it has captured. */
static const Closure *receive_closure(Lower *lower, const Closure *closure)
{
    Closure *own = ARENA_NEW(lower->arena, Closure);
    *own = (Closure){closure->function, .unit = closure->unit};
    for (int i = 0; i < closure->captured.count; i++) {
        Alias alias = closure->captured.items[i];
        if (alias.code.kind == KIND_CLOSURE) {
            alias.code.closure = receive_closure(lower, alias.code.closure);
        } else {
            alias.code.c = tree_temporary(lower, tree_type(alias.code.kind));
            VECTOR_PUSH(lower->arena, &lower->frame->parameters, alias.code.c->as.symbol);
        }
        VECTOR_PUSH(lower->arena, &own->captured, alias);
    }
    return own;
}

static void receive_arguments(Lower *lower, Frame *frame, const Codes *arguments)
{
    for (int i = 0; i < arguments->count; i++) {
        const char *name = frame->routine->parameters.items[i]->name;
        Code code = arguments->items[i];
        if (code.kind == KIND_CLOSURE) {
            code.closure = receive_closure(lower, code.closure);
            VECTOR_PUSH(lower->arena, &frame->aliases, (Alias){name, code});
            continue;
        }
        Variable *parameter = variables_find(lower, frame, name);
        variables_assign(lower, parameter, code.kind);
        VECTOR_PUSH(lower->arena, &frame->parameters, parameter->symbol);
    }
}

/* Results after the first go through pointers. */
static void give_results(Lower *lower, Frame *frame, StmtList *items)
{
    for (int i = 1; i < frame->wanted; i++) {
        const Expr *value =
            checked(lower, build_variable(lower->arena, frames_result(lower, frame, i)->symbol));
        Type *pointer = ARENA_NEW(lower->arena, Type);
        Symbol *symbol = ARENA_NEW(lower->arena, Symbol);
        *pointer = (Type){.kind = TYPE_POINTER, .element = value->type};
        *symbol = (Symbol){.name = arena_printf(lower->arena, "result%d", i + 1), .type = pointer};
        VECTOR_PUSH(lower->arena, &frame->parameters, symbol);
        const Expr *place = build_variable(lower->arena, symbol);
        if (value->type == &type_value)
            add_step(lower, items, "m_set", EXPRS(place, value));
        else
            VECTOR_PUSH(lower->arena, items,
                        build_assign(lower->arena, build_unary(lower->arena, OP_DEREFERENCE, place),
                                     value));
    }
}

static void leave(Lower *lower, Frame *frame, StmtList *items)
{
    const Symbol *result = frame->wanted > 0 ? frames_result(lower, frame, 0)->symbol : NULL;
    give_results(lower, frame, items);
    for (int i = 0; i < frame->variables.count + frame->temporaries.count; i++) {
        const Symbol *symbol = i < frame->variables.count
                                   ? frame->variables.items[i]->symbol
                                   : frame->temporaries.items[i - frame->variables.count];
        if (symbol->type == &type_value && symbol != result)
            add_step(lower, items, "m_release", EXPRS(build_variable(lower->arena, symbol)));
    }
    add_step(lower, items, "m_leave", (ExprList){0});
    if (!result)
        return;
    Stmt *jump = build_stmt(lower->arena, STMT_JUMP);
    jump->as.jump =
        (Jump){.kind = JUMP_RETURN, .value = checked(lower, build_variable(lower->arena, result))};
    if (result->type == &type_value)
        jump->as.jump.value = tree_value(lower, "m_yield", EXPRS(jump->as.jump.value)).c;
    VECTOR_PUSH(lower->arena, items, jump);
}

static void lower_function(Lower *lower, Frame *frame, const Codes *arguments)
{
    begin_round(lower, frame);
    receive_arguments(lower, frame, arguments);
    const Stmt *body = lower_stmt(lower, workspace_of(frame)->as_read);
    StmtList items = {0};
    for (int i = 0; i < frame->wanted; i++)
        frames_result(lower, frame, i);
    declare_all(lower, frame, &items);
    add_step(lower, &items, "m_enter", (ExprList){0});
    for (int i = 0; i < frame->parameters.count; i++)
        if (frame->parameters.items[i]->type == &type_value)
            add_step(lower, &items, "m_hold",
                     EXPRS(build_variable(lower->arena, frame->parameters.items[i])));
    add_body(lower, frame, body, &items);
    leave(lower, frame, &items);
    frame->body = build_scope(lower->arena, items.items, items.count);
}

static void describe_kind(Code code, GString *signature)
{
    g_string_append_printf(signature, " %d", code.kind);
    if (code.kind != KIND_CLOSURE)
        return;
    g_string_append_printf(signature, "(%p", (const void *)code.closure->function);
    for (int i = 0; i < code.closure->captured.count; i++)
        describe_kind(code.closure->captured.items[i].code, signature);
    g_string_append_c(signature, ')');
}

static Frame *find_frame(Lower *lower, Body body, const Codes *arguments, int wanted)
{
    GString *signature = arena_string(lower->arena);
    g_string_printf(signature, "%p %d", body.routine->details, wanted);
    for (int i = 0; i < arguments->count; i++)
        describe_kind(arguments->items[i], signature);
    for (int i = 0; i < lower->frames.count; i++)
        if (g_strcmp0(lower->frames.items[i]->signature, signature->str) == 0)
            return lower->frames.items[i];
    if (lower->frames.count == MOST_FRAMES)
        lower_refuse(lower, body.routine->symbol->span, "call",
                     "the loop needs more than %d functions", MOST_FRAMES);
    Frame *frame = ARENA_NEW(lower->arena, Frame);
    *frame =
        (Frame){body.unit,        body.routine,    signature->str, ARENA_NEW(lower->arena, Symbol),
                arguments->count, .wanted = wanted};
    *frame->symbol = (Symbol){.kind = SYMBOL_ROUTINE, .type = &type_void, .purity = PURITY_PURE};
    VECTOR_PUSH(lower->arena, &lower->frames, frame);
    return frame;
}

Frame *frames_function(Lower *lower, Body body, const Codes *arguments, int wanted)
{
    Frame *frame = find_frame(lower, body, arguments, wanted);
    if (frame->round == lower->round)
        return frame;
    Lower outer = *lower;
    lower_function(lower, frame, arguments);
    lower->frame = outer.frame;
    lower->unit = outer.unit;
    lower->lambda = outer.lambda;
    lower->ending = outer.ending;
    return frame;
}
