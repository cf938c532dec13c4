/* Guards. With everything that one may have, it comes out as
 *
 *     {
 *         void *pack_block = 0;
 *         int ok = CONDITIONS;
 *         if (ok) { PROBE }
 *         if (ok && THE SIZE IS SANE) pack_block = malloc(SIZE + 63);
 *         if (pack_block) { double *restrict pack = ALIGNED; FAST } else { FALLBACK }
 *         free(pack_block);
 *     }
 *
 * If its fallback is a return, it ends a function, and each test that fails returns at once.
 */
#include "lang/c/print/printer.h"

#include "il/build.h"
#include "il/conditional.h"
#include "lang/guards.h"

enum { ALIGNMENT = 64 };

static const Type type_address = {
    .kind = TYPE_POINTER, .size = sizeof(void *), .element = &type_void};

static void print_conditions(Printer *printer, const ExprList *conditions)
{
    if (conditions->count == 0)
        put(printer, "1");
    for (int i = 0; i < conditions->count; i++) {
        if (i) {
            put(printer, " &&");
            writer_blank(&printer->writer, BREAK_ALWAYS);
        }
        const Expr *condition = conditions->items[i];
        bool is_chain = condition->kind == EXPR_BINARY && condition->as.op == OP_AND;
        print_expr(printer, condition,
                   conditions->count == 1 ? BINDS_CONDITIONAL
                   : is_chain             ? BINDS_AND
                                          : BINDS_BIT_OR);
    }
}

static void print_if(Printer *printer, const ExprList *conditions)
{
    writer_line(&printer->writer);
    put(printer, "if (");
    print_conditions(printer, conditions);
    put(printer, ")");
}

static void print_else(Printer *printer, const Guard *guard)
{
    put(printer, " else");
    print_body(printer, guard->fallback, true);
}

static bool is_constant(const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->as.symbol->kind == SYMBOL_CONSTANT;
    bool has_only_constants = expr->kind != EXPR_CALL && expr->kind != EXPR_OPAQUE;
    for (int i = 0; i < expr->operands.count; i++)
        has_only_constants &= is_constant(expr->operands.items[i]);
    return has_only_constants;
}

static const Expr *literal(Printer *printer, const Type *type, const char *text)
{
    Expr *expr = build_expr(printer->arena, EXPR_LITERAL, type, NULL, 0);
    expr->as.text = text;
    return expr;
}

static const Expr *element_size(Printer *printer, const Type *element)
{
    const Writer outer = printer->writer;
    GString *text = printer->writer.out = arena_string(printer->arena);
    printer->writer.marks = NULL;
    printer->writer.never_wraps = true;
    put(printer, "sizeof(");
    print_declarator(printer, element, "");
    put(printer, ")");
    printer->writer = outer;
    return literal(printer, print_size_type(printer), text->str);
}

/* The buffer's size in bytes, computed in `type`. */
static const Expr *size_in(Printer *printer, const Type *array, const Type *type)
{
    Arena *arena = printer->arena;
    const Expr *size = build_convert(arena, type, element_size(printer, array->element));
    for (int i = 0; i < array->rank; i++)
        size = build_binary(arena, OP_MULTIPLY, size, array->dimensions[i].extent);
    return size;
}

/* That the size can be computed without wrapping around. */
static ExprList size_checks(Printer *printer, const Type *array)
{
    Arena *arena = printer->arena;
    ExprList checks = {0};
    const Expr *positive = NULL;
    for (int i = 0; i < array->rank; i++) {
        const Expr *extent = array->dimensions[i].extent;
        if (!is_constant(extent))
            positive = build_and(arena, positive,
                                 build_binary(arena, OP_GREATER, extent, build_integer(arena, 0)));
    }
    const Expr *most = literal(printer, &type_double, "(double)__PTRDIFF_MAX__");
    if (positive)
        VECTOR_PUSH(
            arena, &checks,
            build_and(arena, positive,
                      build_binary(arena, OP_LESS, size_in(printer, array, &type_double), most)));
    return checks;
}

static const char *library_name(const Printer *printer, const char *name)
{
    return print_may_use(printer, printer->routine->has_malloc)
               ? name
               : arena_printf(printer->arena, "__builtin_%s", name);
}

static const Expr *allocation_of(Printer *printer, const Symbol *buffer)
{
    const Expr *size = size_in(printer, buffer->type, print_size_type(printer));
    const Expr *call[] = {literal(printer, &type_unknown, library_name(printer, "malloc")),
                          build_offset(printer->arena, size, ALIGNMENT - 1)};
    return build_expr(printer->arena, EXPR_CALL, &type_address, call, 2);
}

static void print_allocation(Printer *printer, const Symbol *buffer, const Expr *block)
{
    Arena *arena = printer->arena;
    ExprList checks = size_checks(printer, buffer->type);
    if (checks.count)
        print_if(printer, &checks);
    const Stmt *allocation = build_assign(arena, block, allocation_of(printer, buffer));
    if (checks.count)
        print_body(printer, allocation, false);
    else
        print_stmt(printer, allocation);
}

/* What the buffer's pointer points at: rows if their size is fixed, else elements. */
static const Type *target_of(Printer *printer, const Symbol *buffer)
{
    Arena *arena = printer->arena;
    const Type *array = buffer->type;
    bool has_fixed_rows = true;
    for (int i = 1; i < array->rank; i++)
        has_fixed_rows &= is_constant(array->dimensions[i].extent);
    if (has_fixed_rows && array->rank > 1)
        return type_array(arena, array->element, array->dimensions + 1, array->rank - 1);
    const Expr **widths = ARENA_ARRAY(arena, const Expr *, array->rank);
    for (int i = 1; i < array->rank; i++) {
        const char *name = arena_printf(arena, "%s_width", buffer->name);
        Symbol *width = (Symbol *)symbol_fresh(arena, name, &type_long);
        Type *type = arena_copy(arena, &type_long, sizeof type_long);
        type->is_const = true;
        width->type = type;
        print_stmt(printer, build_declare(arena, width, array->dimensions[i].extent));
        widths[i] = build_variable(arena, width);
    }
    g_hash_table_insert(printer->widths, (void *)buffer, (void *)widths);
    return array->element;
}

static void print_buffer(Printer *printer, const Symbol *buffer, const Expr *block)
{
    Writer *writer = &printer->writer;
    Type pointer = {
        .kind = TYPE_POINTER, .element = target_of(printer, buffer), .is_restrict = true};
    const char *name = namer_name(printer->namer, block->as.symbol);
    writer_line(writer);
    print_declared(printer, buffer, &pointer);
    put(printer, " =");
    writer_blank(writer, 0);
    pointer.is_restrict = false;
    if (printer->details->is_cpp) {
        put(printer, "(");
        print_declarator(printer, &pointer, "");
        put(printer, ")");
    }
    g_string_append_printf(writer->out, "(void *)((char *)%s +", name);
    writer_blank(writer, 1);
    g_string_append_printf(writer->out, "(-(%s)%s & %d));", print_address_type(printer)->spelling,
                           name, ALIGNMENT - 1);
}

static ExprList declare_blocks(Printer *printer, const Guard *guard, bool allocates)
{
    Arena *arena = printer->arena;
    ExprList blocks = {0};
    for (int i = 0; i < guard->buffers.count; i++) {
        const char *name = arena_printf(arena, "%s_block", guard->buffers.items[i]->name);
        const Symbol *block = symbol_fresh(arena, name, &type_address);
        const Expr *none =
            literal(printer, &type_address,
                    print_may_use(printer, printer->routine->has_malloc) ? "NULL" : "0");
        print_stmt(
            printer,
            build_declare(arena, block,
                          allocates ? allocation_of(printer, guard->buffers.items[i]) : none));
        VECTOR_PUSH(arena, &blocks, build_variable(arena, block));
    }
    return blocks;
}

static void print_flag(Printer *printer, const Symbol *flag, const ExprList *conditions)
{
    writer_line(&printer->writer);
    print_declared(printer, flag, flag->type);
    put(printer, " = ");
    print_conditions(printer, conditions);
    put(printer, ";");
}

/* Returns the guard that is left. */
static Guard print_long_tests(Printer *printer, const Guard *guard)
{
    if (!guard_is_long(guard))
        return *guard;
    const Symbol *flag = guard_new_flag(printer->arena);
    writer_line(&printer->writer);
    put(printer, "/* " GUARD_FLAG_NOTE " */");
    printer->writer.must_break = true;
    print_flag(printer, flag, &guard->conditions);
    return guard_behind_flag(printer->arena, guard, flag);
}

/* Returns the one condition that is left to test. */
static ExprList print_probe(Printer *printer, const Guard *guard)
{
    ExprList flag = {0};
    VECTOR_PUSH(printer->arena, &flag, build_variable(printer->arena, guard->flag));
    print_flag(printer, guard->flag, &guard->conditions);
    if (guard->probe) {
        print_if(printer, &flag);
        print_body(printer, guard->probe, true);
    }
    return flag;
}

static void print_frees(Printer *printer, const ExprList *blocks)
{
    for (int i = 0; i < blocks->count; i++) {
        writer_line(&printer->writer);
        g_string_append_printf(printer->writer.out, "%s(%s);", library_name(printer, "free"),
                               namer_name(printer->namer, blocks->items[i]->as.symbol));
    }
}

static void print_buffered(Printer *printer, const Guard *guard, const ExprList *conditions,
                           const ExprList *blocks)
{
    int scope = 0;
    if (conditions->count) {
        print_if(printer, conditions);
        put(printer, " ");
        scope = print_open_brace(printer);
    }
    const Expr *has_all = blocks->items[0];
    for (int i = 0; i < blocks->count; i++) {
        print_allocation(printer, guard->buffers.items[i], blocks->items[i]);
        if (i > 0)
            has_all = build_binary(printer->arena, OP_AND, has_all, blocks->items[i]);
    }
    if (conditions->count)
        print_close_brace(printer, scope);
    print_if(printer, &(ExprList){&has_all, 1, 0});
    put(printer, " ");
    scope = print_open_brace(printer);
    for (int i = 0; i < blocks->count; i++)
        print_buffer(printer, guard->buffers.items[i], blocks->items[i]);
    print_items(printer, guard->fast);
    print_close_brace(printer, scope);
    print_else(printer, guard);
    print_frees(printer, blocks);
}

/* Returns unless all of the conditions hold. */
static void print_give_up(Printer *printer, const Guard *guard, const ExprList *conditions,
                          const ExprList *blocks)
{
    const Expr *all = NULL;
    for (int i = 0; i < conditions->count; i++)
        all = build_and(printer->arena, all, conditions->items[i]);
    if (!all)
        return;
    const Expr *fails = build_unary(printer->arena, OP_NOT, all);
    print_if(printer, &(ExprList){&fails, 1, 0});
    if (blocks->count <= 1) {
        put(printer, " ");
        printer->writer.is_fresh = true;
        print_stmt(printer, guard->fallback);
        return;
    }
    put(printer, " ");
    const int scope = print_open_brace(printer);
    print_frees(printer, blocks);
    print_stmt(printer, guard->fallback);
    print_close_brace(printer, scope);
}

static void print_returning(Printer *printer, const Guard *guard)
{
    Arena *arena = printer->arena;
    ExprList conditions = guard->flag ? print_probe(printer, guard) : guard->conditions;
    conditions.capacity = 0;
    for (int i = 0; i < guard->buffers.count; i++) {
        const ExprList checks = size_checks(printer, guard->buffers.items[i]->type);
        for (int k = 0; k < checks.count; k++)
            VECTOR_PUSH(arena, &conditions, checks.items[k]);
    }
    print_give_up(printer, guard, &conditions, &(ExprList){0});
    const ExprList blocks = declare_blocks(printer, guard, true);
    print_give_up(printer, guard, &blocks, &blocks);
    for (int i = 0; i < blocks.count; i++)
        print_buffer(printer, guard->buffers.items[i], blocks.items[i]);
    print_items(printer, guard->fast);
    print_frees(printer, &blocks);
}

static void print_directive(Printer *printer, const char *keyword, const char *condition)
{
    Writer *writer = &printer->writer;
    writer_finish(writer);
    writer_own_line(writer);
    put(printer, keyword);
    put(printer, condition);
    writer->breaks.count = 0;
    writer->must_break = true;
}

/* Only the builds that meet the first condition need to compile the rest. */
static void print_for_build(Printer *printer, const Stmt *stmt, const char *condition)
{
    Arena *arena = printer->arena;
    Stmt *rest = build_stmt(arena, STMT_GUARD);
    rest->as.guard = stmt->as.guard;
    rest->as.guard.conditions.items++;
    rest->as.guard.conditions.count--;
    const Stmt *sides[] = {guard_is_empty(&rest->as.guard) ? rest->as.guard.fast : rest,
                           rest->as.guard.fallback};
    for (int i = 0; i < 2; i++) {
        print_directive(printer, i ? "#else" : "#if ", i ? "" : condition);
        print_stmt(printer, build_scope(arena, &sides[i], 1));
    }
    print_directive(printer, "#endif", "");
}

bool print_guard_returns(const Printer *printer, const Stmt *stmt)
{
    return stmt->kind == STMT_GUARD && stmt->as.guard.fallback->kind == STMT_JUMP &&
           !stmt->as.guard.fallback->span.source && !printer->details->is_c89;
}

/* The caller has opened a scope if the guard is long or has a flag or buffers. */
void print_guard(Printer *printer, const Stmt *stmt)
{
    const Guard *guard = &stmt->as.guard;
    const char *build =
        guard->conditions.count ? conditional_text(guard->conditions.items[0]) : NULL;
    if (build) {
        print_for_build(printer, stmt, build);
        return;
    }
    const bool returns = print_guard_returns(printer, stmt);
    ExprList blocks = returns ? (ExprList){0} : declare_blocks(printer, guard, false);
    const Guard rest = print_long_tests(printer, guard);
    guard = &rest;
    if (returns) {
        print_returning(printer, guard);
        return;
    }
    ExprList conditions = guard->flag ? print_probe(printer, guard) : guard->conditions;
    if (blocks.count) {
        print_buffered(printer, guard, &conditions, &blocks);
        return;
    }
    print_if(printer, &conditions);
    print_body(printer, guard->fast, true);
    print_else(printer, guard);
}
