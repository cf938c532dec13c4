/* Finding the memory that statements read and write, and the path to each element. */
#include "base/diag.h"
#include "effects/effects.h"
#include "il/build.h"
#include "model/build/builder.h"

void access_add_target(Builder *builder, const Expr *target)
{
    VECTOR_PUSH(builder->model->arena, &builder->targets, expr_strip(target));
}

static bool find_expr_target(const Expr *expr, void *context)
{
    if (expr->kind == EXPR_ASSIGN || (expr->kind == EXPR_UNARY && operator_steps(expr->as.op)))
        access_add_target(context, expr->operands.items[0]);
    if (expr->kind == EXPR_CALL)
        call_find_targets(context, expr);
    return true;
}

static bool find_stmt_target(const Stmt *stmt, void *context)
{
    Builder *builder = context;
    if (stmt->kind == STMT_ASSIGN)
        access_add_target(builder, stmt->as.assign.target);
    else if (stmt->kind == STMT_LOOP)
        access_add_target(builder, build_variable(builder->unit->arena, stmt->as.loop.counter));
    else if (stmt->kind == STMT_DECLARE)
        access_add_target(builder, build_variable(builder->unit->arena, stmt->as.declare.symbol));
    return true;
}

void access_find_targets(Builder *builder, const Stmt *stmt)
{
    stmt_walk(stmt, find_stmt_target, builder);
    stmt_walk_exprs(stmt, find_expr_target, builder);
}

static void add_step(Builder *builder, Path *path, PathStep step, const char *shape)
{
    Arena *arena = builder->model->arena;
    VECTOR_PUSH(arena, &path->array.steps, step);
    path->array.shape = arena_printf(arena, "%s%s", path->array.shape, shape);
}

/* The range of an array's or a pointer's subscript, by memory order. */
static DeclaredRange range_of(const Builder *builder, const Expr *array, int subscript)
{
    const bool is_pointer = array->type->kind == TYPE_POINTER;
    const Type *type = is_pointer ? array->type->element : array->type;
    const int at = subscript - is_pointer;
    if (!type || type->kind != TYPE_ARRAY || !type->dimensions || at < 0 || at >= type->rank)
        return (DeclaredRange){0};
    return (DeclaredRange){array, type,
                           builder->unit->rules.column_major ? type->rank - 1 - at : at};
}

static void add_subscript(Builder *builder, Path *path, const Expr *subscript, const Expr *node,
                          DeclaredRange range)
{
    Arena *arena = builder->model->arena;
    VECTOR_PUSH(arena, &path->ranges, range);
    VECTOR_PUSH(arena, &path->subscripts, subscript);
    PathStep *last =
        path->array.steps.count ? &path->array.steps.items[path->array.steps.count - 1] : NULL;
    if (node && last && last->node == node) {
        last->subscripts++;
        path->array.shape = arena_printf(arena, "%s[]", path->array.shape);
    } else {
        add_step(builder, path, (PathStep){.node = node, .subscripts = 1}, "[]");
    }
}

static bool start_at(Path *path, const Expr *base, bool is_pointee)
{
    *path = (Path){.array = {.base = base, .is_pointee = is_pointee, .shape = ""}};
    return true;
}

static bool is_address(const Type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
}

static const Expr *add_offset(Arena *arena, const Expr *offset, const Expr *subscript)
{
    const Type *type = type_equal(offset->type, subscript->type) && !offset->type->is_unsigned
                           ? offset->type
                           : &type_long;
    return build_sum(arena, build_convert(arena, type, offset),
                     build_convert(arena, type, subscript));
}

/* The path to pointer[subscript]. */
static bool follow(Builder *builder, const Expr *written, const Expr *subscript, const Expr *node,
                   Path *path)
{
    Arena *arena = builder->unit->arena;
    const Expr *pointer = expr_strip(written);
    const Expr *const *operands = pointer->operands.items;
    if (pointer->kind == EXPR_BINARY &&
        (pointer->as.op == OP_ADD || pointer->as.op == OP_SUBTRACT)) {
        int side = is_address(operands[0]->type) ? 0 : 1;
        const Expr *offset = operands[1 - side];
        if (pointer->as.op == OP_SUBTRACT)
            offset = build_unary(arena, OP_NEGATE, build_convert(arena, &type_long, offset));
        return follow(builder, operands[side], add_offset(arena, offset, subscript), node, path);
    }
    if (pointer->kind == EXPR_UNARY && pointer->as.op == OP_ADDRESS &&
        expr_strip(operands[0])->kind == EXPR_ELEMENT) {
        if (!access_path(builder, operands[0], path))
            return false;
        const Expr **last = &path->subscripts.items[path->subscripts.count - 1];
        *last = add_offset(arena, *last, subscript);
        path->array.steps.items[path->array.steps.count - 1].node = node;
        return true;
    }
    if (pointer->type->kind == TYPE_ARRAY) {
        if (!access_path(builder, written, path))
            return false;
    } else if (pointer->type->kind == TYPE_POINTER && affine_is_invariant(builder, pointer)) {
        start_at(path, written, true);
    } else {
        if (pointer->kind != EXPR_ELEMENT || !access_path(builder, pointer, path) ||
            path->array.steps.count != 1 || path->subscripts.count != 1)
            return false;
        path->array.is_table = true;
        path->array.shape = "[]*";
    }
    add_subscript(builder, path, subscript, node, range_of(builder, pointer, 0));
    return true;
}

bool access_path(Builder *builder, const Expr *lvalue, Path *path)
{
    const Expr *expr = expr_strip(lvalue), *const *operands = expr->operands.items;
    const Expr *zero = build_integer(builder->unit->arena, 0);
    if (expr->kind == EXPR_VARIABLE)
        return start_at(path, lvalue, expr->as.symbol->is_indirect);
    if (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE)
        return follow(builder, operands[0], zero, NULL, path);
    if (expr->kind == EXPR_ELEMENT) {
        if (expr->operands.count < 2 ||
            !follow(builder, operands[0], unit_subscript(builder->unit, expr, 0), expr, path))
            return false;
        for (int i = 1; i < expr->operands.count - 1; i++)
            add_subscript(builder, path, unit_subscript(builder->unit, expr, i), expr,
                          range_of(builder, operands[0], i));
        return true;
    }
    if (expr->kind != EXPR_MEMBER)
        return false;
    if (expr->as.member.is_indirect)
        return affine_is_invariant(builder, operands[0]) && start_at(path, lvalue, true);
    bool found = expr->as.member.through_pointer ? follow(builder, operands[0], zero, NULL, path)
                                                 : access_path(builder, operands[0], path);
    const Type *record =
        expr->as.member.through_pointer ? operands[0]->type->element : operands[0]->type;
    bool overlaps = !record || record->is_union || expr_is_bit_field(expr);
    if (found)
        add_step(builder, path, (PathStep){.member = expr},
                 arena_printf(builder->model->arena, "%c%s ", overlaps ? '|' : '.',
                              expr->as.member.name));
    return found;
}

static void add_access(Builder *builder, const Expr *lvalue, const Expr *as_written, bool is_write)
{
    NestModel *model = builder->model;
    PendingAccess pending = {.place = builder->place};
    const Expr *resolved = builder_resolve(builder, lvalue);
    if (!access_path(builder, resolved, &pending.path)) {
        builder_refuse(builder, lvalue->span, "moving-pointer",
                       "'%s' is reached through a pointer that changes in the nest; index a fixed "
                       "array instead",
                       expr_describe(builder->unit->arena, lvalue));
        return;
    }
    const Type *type = lvalue->type;
    pending.seemed_fixed = !is_write &&
                           (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER) &&
                           affine_is_invariant(builder, resolved);
    /* A section has all its subscripts already. */
    const bool is_section =
        builder->unit->rules.has_array_syntax && expr_strip(lvalue)->kind == EXPR_ELEMENT;
    for (int i = 0; type->kind == TYPE_ARRAY && !is_section && i < type->rank; i++)
        add_subscript(builder, &pending.path, NULL, lvalue->kind == EXPR_VARIABLE ? lvalue : NULL,
                      (DeclaredRange){0});
    pending.path.array.type = type->kind == TYPE_ARRAY ? type->element : type;
    pending.access = ARENA_NEW(model->arena, Access);
    *pending.access = (Access){.statement = builder->place.statement,
                               .stmt = builder->place.stmt,
                               .expr = as_written,
                               .is_write = is_write,
                               .is_certain = builder->place.is_certain};
    const Symbol *named =
        pending.path.array.is_pointee ? NULL : expr_variable(pending.path.array.base);
    if (named && !symbol_list_has(&builder->privates, named))
        symbol_list_add(model->arena, &builder->shared, named);
    VECTOR_PUSH(model->arena, &builder->pending, pending);
}

bool access_add_touch(Builder *builder, const Touch *touch)
{
    /* A variable itself is accessed, and not the value that stands for it in subscripts. */
    const int count = builder->definitions.count;
    builder->definitions.count = expr_variable(touch->lvalue) ? 0 : count;
    const bool has_path = access_path(builder, builder_resolve(builder, touch->lvalue), &(Path){0});
    if (has_path) {
        add_access(builder, touch->lvalue, touch->call, touch->is_write);
        Path *path = &builder->pending.items[builder->pending.count - 1].path;
        path->is_in_callee = true;
        /* A guard could not print the extent of an array that only the callee names. */
        if (touch->is_foreign && path->ranges.count)
            path->ranges.items[0] = (DeclaredRange){0};
        Access *access = builder->pending.items[builder->pending.count - 1].access;
        access->is_foreign = touch->is_foreign;
        access->is_private = touch->is_private;
    }
    builder->definitions.count = count;
    return has_path;
}

/* Reads what it takes to find an lvalue: its subscripts and the pointers on the way. */
void access_read_path(Builder *builder, const Expr *lvalue)
{
    const Expr *expr = expr_strip(lvalue);
    for (int i = 0; i < expr->operands.count; i++) {
        const Expr *operand = expr->operands.items[i];
        bool is_container = i == 0 && expr_root(operand) && operand->type->kind != TYPE_POINTER;
        (is_container ? access_read_path : access_add_reads)(builder, operand);
    }
}

static void read_lvalue(Builder *builder, const Expr *expr)
{
    const Symbol *symbol = expr_variable(expr);
    if (symbol && (symbol->kind == SYMBOL_CONSTANT || symbol->kind == SYMBOL_ROUTINE ||
                   affine_loop_of(builder, symbol)))
        return;
    access_read_path(builder, expr);
    bool is_mere_address = expr->type->kind == TYPE_ARRAY && !builder->unit->rules.has_array_syntax;
    if (is_mere_address)
        return;
    if (symbol && builder_resolve(builder, expr) != expr) {
        /* The variable itself is read, and not the value that stands for it in subscripts. */
        int count = builder->definitions.count;
        builder->definitions.count = 0;
        add_access(builder, expr, expr, false);
        builder->definitions.count = count;
        return;
    }
    add_access(builder, expr, expr, false);
}

static void write_lvalue(Builder *builder, const Expr *target, bool reads_too)
{
    const Expr *expr = expr_strip(target);
    (reads_too ? read_lvalue : access_read_path)(builder, expr);
    int count = builder->definitions.count;
    builder->definitions.count = expr->kind == EXPR_VARIABLE ? 0 : count;
    add_access(builder, expr, expr, true);
    builder->definitions.count = count;
}

/* The place where a condition has the given outcome. */
static Position place_if(Builder *builder, const Expr *condition, bool outcome)
{
    Position place = builder->place;
    condition = builder_resolve(builder, condition);
    if (!affine_is_condition(builder, condition) || affine_is_invariant(builder, condition)) {
        place.is_certain = false;
        return place;
    }
    isl_set *holds = affine_condition(builder, condition);
    affine_settle(builder);
    place.domain =
        (outcome ? isl_set_intersect : isl_set_subtract)(isl_set_copy(place.domain), holds);
    model_keep_set(builder->model, place.domain);
    return place;
}

static void read_if(Builder *builder, const Expr *condition, bool outcome, const Expr *expr)
{
    Position place = builder->place;
    builder->place = place_if(builder, condition, outcome);
    access_add_reads(builder, expr);
    builder->place = place;
}

static void read_operator(Builder *builder, const Expr *expr)
{
    const Expr *const *operands = expr->operands.items;
    if (expr->as.op == OP_DEREFERENCE) {
        read_lvalue(builder, expr);
    } else if (expr->as.op == OP_ADDRESS) {
        access_read_path(builder, operands[0]);
    } else if (operator_steps(expr->as.op)) {
        write_lvalue(builder, operands[0], true);
    } else {
        access_add_reads(builder, operands[0]);
        if ((expr->as.op == OP_AND || expr->as.op == OP_OR) && builder->unit->rules.short_circuits)
            read_if(builder, operands[0], expr->as.op == OP_AND, operands[1]);
        else if (expr->kind == EXPR_BINARY)
            access_add_reads(builder, operands[1]);
    }
}

static void read_operands(Builder *builder, const Expr *expr)
{
    bool asks_shape = expr->kind == EXPR_INTRINSIC && expr->as.intrinsic > INTRINSIC_FLOOR_DIVIDE;
    for (int i = 0; i < expr->operands.count; i++)
        (asks_shape ? access_read_path : access_add_reads)(builder, expr->operands.items[i]);
}

void access_add_reads(Builder *builder, const Expr *expr)
{
    const Expr *const *operands = expr->operands.items;
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_ELEMENT:
    case EXPR_MEMBER:
        read_lvalue(builder, expr);
        break;
    case EXPR_UNARY:
    case EXPR_BINARY:
        read_operator(builder, expr);
        break;
    case EXPR_CONDITIONAL:
        access_add_reads(builder, operands[0]);
        read_if(builder, operands[0], true, operands[1]);
        read_if(builder, operands[0], false, operands[2]);
        break;
    case EXPR_ASSIGN:
        access_add_reads(builder, operands[1]);
        write_lvalue(builder, operands[0], expr->as.op != OP_NONE);
        break;
    case EXPR_CALL:
        call_add_accesses(builder, expr);
        break;
    case EXPR_INTEGER:
    case EXPR_LITERAL:
    case EXPR_INTRINSIC:
    case EXPR_CONVERT:
    case EXPR_PAREN:
    case EXPR_RANGE:
    case EXPR_ABSENT:
    case EXPR_MACRO:
    case EXPR_OPAQUE:
        read_operands(builder, expr);
        break;
    }
}

static void add_declaration(Builder *builder, const Stmt *stmt)
{
    const Symbol *symbol = stmt->as.declare.symbol;
    if (symbol->kind == SYMBOL_GLOBAL || symbol->is_indirect)
        builder_refuse(builder, stmt->span, "declaration",
                       "'%s' is declared in the nest but is not a plain local variable; declare it "
                       "before the nest",
                       symbol->name);
    g_hash_table_insert(builder->declared_depth, (void *)symbol,
                        GINT_TO_POINTER(builder->place.statement->depth + 1));
    if (!stmt->as.declare.value || symbol->kind == SYMBOL_CONSTANT)
        return;
    access_add_reads(builder, stmt->as.declare.value);
    add_access(builder, build_variable(builder->unit->arena, symbol), NULL, true);
}

static void add_branch(Builder *builder, const Stmt *stmt)
{
    const Position place = builder->place;
    access_add_reads(builder, stmt->as.branch.condition);
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        builder->place = place_if(builder, stmt->as.branch.condition, i == 0);
        access_add_stmt(builder, stmt_child(stmt, i));
        builder->place = place;
    }
}

/* The range of a loop inside a statement, where it is known, bounds the subscripts in its body. */
void access_enter_range(Builder *builder, const Stmt *stmt)
{
    const ModelLoop *loop = stmt->kind == STMT_LOOP && !effects_escapes(stmt->as.loop.counter)
                                ? domain_of_loop(builder, stmt)
                                : NULL;
    if (loop) {
        builder->place.loop = loop;
        builder->place.domain = loop->domain;
    }
}

/* A loop or a switch inside a statement: any of it may run. */
static void add_uncertain(Builder *builder, const Stmt *stmt)
{
    builder->place.is_certain = false;
    if (stmt->kind == STMT_LOOP)
        write_lvalue(builder, build_variable(builder->unit->arena, stmt->as.loop.counter), false);
    if (stmt->kind == STMT_LOOP && stmt->as.loop.declares_counter)
        g_hash_table_insert(builder->declared_depth, (void *)stmt->as.loop.counter,
                            GINT_TO_POINTER(builder->place.statement->depth + 1));
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        access_add_reads(builder, stmt_expr(stmt, i));
    access_enter_range(builder, stmt);
    for (int i = 0; i < stmt_child_count(stmt); i++)
        access_add_stmt(builder, stmt_child(stmt, i));
}

void access_add_stmt(Builder *builder, const Stmt *stmt)
{
    const Position place = builder->place;
    builder->place.stmt = stmt;
    switch (stmt->kind) {
    case STMT_ASSIGN:
        access_add_reads(builder, stmt->as.assign.value);
        write_lvalue(builder, stmt->as.assign.target, stmt->as.assign.op != OP_NONE);
        break;
    case STMT_EVALUATE:
        access_add_reads(builder, stmt->as.evaluate);
        break;
    case STMT_DECLARE:
        add_declaration(builder, stmt);
        break;
    case STMT_BLOCK:
        for (int i = 0; i < stmt_child_count(stmt); i++)
            access_add_stmt(builder, stmt_child(stmt, i));
        break;
    case STMT_IF:
        add_branch(builder, stmt);
        break;
    case STMT_GUARD:
        builder_refuse(builder, stmt->span, "guarded",
                       "holds a rewrite behind run-time checks; apply this pass before that one, "
                       "or apply guard first");
        break;
    case STMT_LOOP:
    case STMT_WHILE:
    case STMT_SWITCH:
    case STMT_JUMP:
        add_uncertain(builder, stmt);
        break;
    case STMT_LABEL:
    case STMT_OPAQUE:
        break;
    }
    builder->place = place;
}
