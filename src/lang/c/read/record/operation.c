/* Expressions that construct, copy or pass records. */
#include "lang/c/read/record/record.h"

#include "il/build.h"

static const Type *type_of(Reader *reader, CXCursor cursor)
{
    return read_type(reader, reader->clang->getCursorType(cursor));
}

static const Type *record_type_of(Reader *reader, CXCursor cursor)
{
    const CXType type = libclang_canonical_type(reader->clang, cursor);
    return type.kind == CXType_Record ? read_type(reader, type) : &type_unknown;
}

static bool is_cast(CXCursor cursor)
{
    return cursor.kind == CXCursor_CXXFunctionalCastExpr ||
           cursor.kind == CXCursor_CompoundLiteralExpr;
}

static bool assigns_copy(const Clang *clang, CXCursor callee)
{
    return clang->CXXMethod_isCopyAssignmentOperator(callee) ||
           clang->CXXMethod_isMoveAssignmentOperator(callee);
}

/* libclang names no constructor for a copy that may be elided. */
static bool constructs_copy(const Clang *clang, CXCursor call)
{
    const CXCursor callee = clang->getCursorReferenced(call);
    if (clang->Cursor_isNull(callee))
        return clang->Cursor_getNumArguments(call) == 1 &&
               libclang_operands(clang, call).count == 1;
    return clang->CXXConstructor_isCopyConstructor(callee) ||
           clang->CXXConstructor_isMoveConstructor(callee);
}

/* std::swap of numbers, pointers or small records. A program may specialize it for its own types,
 * and that is then no library's. */
static bool is_swap(Reader *reader, CXCursor call)
{
    const Clang *clang = reader->clang;
    const CXCursor callee = clang->getCursorReferenced(call);
    if (callee.kind != CXCursor_FunctionDecl || clang->Cursor_getNumArguments(call) != 2 ||
        !g_str_equal(libclang_name(clang, callee), "swap") || !libclang_is_standard(clang, callee))
        return false;
    const Type *type = type_of(reader, clang->Cursor_getArgument(call, 0));
    return type_is_scalar(type) || record_is_small(type);
}

static bool calls_with_records(Reader *reader, CXCursor call)
{
    const Clang *clang = reader->clang;
    const CXCursor callee = clang->getCursorReferenced(call);
    const bool gives_record = record_is_small(record_type_of(reader, call));
    if (callee.kind == CXCursor_Constructor || constructs_copy(clang, call))
        return gives_record;
    if ((callee.kind != CXCursor_FunctionDecl && callee.kind != CXCursor_CXXMethod) ||
        libclang_is_system(clang, callee))
        return false;
    if (callee.kind == CXCursor_CXXMethod && !clang->CXXMethod_isStatic(callee)) {
        const Type *owner = record_type_of(reader, clang->getCursorSemanticParent(callee));
        return record_is_small(owner) ||
               (assigns_copy(clang, callee) && owner->record && owner->record->is_plain) ||
               (gives_record && !libclang_is_reference(clang->getCursorResultType(callee)));
    }
    bool takes_record = false;
    for (int i = 0; i < clang->Cursor_getNumArguments(call); i++)
        takes_record |=
            record_is_small(record_type_of(reader, clang->Cursor_getArgument(call, (unsigned)i)));
    return gives_record || takes_record;
}

bool read_operates_on_records(Reader *reader, CXCursor cursor)
{
    if (reader->details->is_literal)
        return false;
    if (cursor.kind == CXCursor_CallExpr)
        return calls_with_records(reader, cursor) || is_swap(reader, cursor);
    const bool makes_value = is_cast(cursor) || cursor.kind == CXCursor_InitListExpr ||
                             (cursor.kind == CXCursor_ConditionalOperator && reader->lowering);
    return makes_value && record_is_small(record_type_of(reader, cursor));
}

static bool have_same_extent(const Clang *clang, CXCursor a, CXCursor b)
{
    return libclang_begin(clang, a).int_data == libclang_begin(clang, b).int_data &&
           libclang_end(clang, a).int_data == libclang_end(clang, b).int_data;
}

CXCursor read_under_copies(Reader *reader, CXCursor cursor)
{
    const Clang *clang = reader->clang;
    cursor = libclang_written(clang, cursor);
    if (cursor.kind != CXCursor_CallExpr || !constructs_copy(clang, cursor))
        return cursor;
    const Type *type = record_type_of(reader, cursor);
    const CXCursor source = libclang_written(clang, clang->Cursor_getArgument(cursor, 0));
    return type->record && type->record->is_plain && have_same_extent(clang, cursor, source) &&
                   type_equal(type, record_type_of(reader, source))
               ? read_under_copies(reader, source)
               : cursor;
}

/* Whether each operand's text is that operand and no more, given that the whole's is. */
static bool are_exact(const Reader *reader, CXCursor whole, const CursorList *operands,
                      bool is_exact)
{
    const Clang *clang = reader->clang;
    const Text *text = reader->text;
    const Span span = text_extent(text, whole);
    if (!is_exact || !span.source)
        return false;
    if (operands->count == 1 && have_same_extent(clang, whole, operands->items[0]))
        return true;
    int from = span.begin;
    for (int i = 0; i < operands->count; i++) {
        const Span own = text_extent(text, operands->items[i]);
        if (!span_contains(span, own) || own.begin < from + (i > 0) ||
            own.end - own.begin == span.end - span.begin || text_has_call(text, from, own.begin))
            return false;
        from = own.end;
    }
    return !text_has_call(text, from, span.end);
}

static CXCursor without_parentheses(const Reader *reader, CXCursor cursor, bool *is_exact)
{
    const Clang *clang = reader->clang;
    for (cursor = libclang_written(clang, cursor); cursor.kind == CXCursor_ParenExpr;) {
        const CursorList inner = libclang_operands(clang, cursor);
        *is_exact = are_exact(reader, cursor, &inner, *is_exact);
        cursor = libclang_written(clang, inner.items[0]);
    }
    return cursor;
}

static void copy(Reader *reader, const Expr *target, const Expr *source)
{
    const int first = reader->lowering->items.count;
    lowering_require(reader, type_equal(target->type, source->type) && source->type->record &&
                                 !source->type->is_volatile && !target->type->is_volatile);
    if (reader->lowering->has_failed)
        return;
    if (record_is_small(target->type)) {
        const StmtList items = record_copy(reader->unit, target, source);
        for (int i = 0; i < items.count; i++)
            lowering_add(reader, items.items[i]);
        const Stmt *stores = lowering_since(reader, first);
        if (invariant_place(reader->unit, target, stores) &&
            invariant_place(reader->unit, source, stores))
            return;
        lowering_take(reader, first);
    }
    lowering_add(reader, build_assign(reader->arena, target, source));
}

static const Expr *object_of(Reader *reader, const Expr *self)
{
    if (!self || self->type->kind != TYPE_POINTER)
        return self;
    const Expr *bare = expr_strip(self);
    return bare->kind == EXPR_UNARY && bare->as.op == OP_ADDRESS
               ? bare->operands.items[0]
               : build_unary(reader->arena, OP_DEREFERENCE, self);
}

/* Finds a call's object and arguments. An operator's arguments start with its object. */
static Invocation invocation_of(Reader *reader, CXCursor call, bool is_exact)
{
    const Clang *clang = reader->clang;
    const CXCursor callee = clang->getCursorReferenced(call);
    const CursorList children = libclang_operands(clang, call);
    Invocation invocation = {.function = callee, .arguments = libclang_arguments(clang, call)};
    const bool has_object = callee.kind == CXCursor_CXXMethod && !clang->CXXMethod_isStatic(callee);
    const bool is_operator =
        has_object && clang->Cursor_getNumArguments(call) > clang->Cursor_getNumArguments(callee);
    CursorList operands =
        has_object && !is_operator ? libclang_operands(clang, children.items[0]) : (CursorList){0};
    const bool names_object = is_operator || operands.count;
    for (int i = 0; i < invocation.arguments.count; i++)
        VECTOR_PUSH(clang->arena, &operands, invocation.arguments.items[i]);
    invocation.is_exact = are_exact(reader, call, &operands, is_exact);
    if (callee.kind != CXCursor_Constructor && !has_object) {
        bool is_direct = false;
        for (int i = 0; i < children.count && i < 2; i++) {
            const CXCursor name = libclang_written(clang, children.items[i]);
            is_direct |= name.kind == CXCursor_DeclRefExpr &&
                         clang->equalCursors(clang->getCursorReferenced(name), callee);
        }
        lowering_require(reader, is_direct && !read_symbol(reader, callee)->is_replaceable);
    }
    if (!has_object)
        return invocation;
    invocation.arguments.items += is_operator;
    invocation.arguments.count -= is_operator;
    invocation.self =
        object_of(reader, names_object ? read_expr(reader, operands.items[0], invocation.is_exact)
                          : reader->frame ? reader->frame->self
                                          : reader->current.self);
    lowering_require(reader,
                     invocation.self && !clang->CXXMethod_isVirtual(callee) &&
                         type_equal(invocation.self->type,
                                    type_of(reader, clang->getCursorSemanticParent(callee))));
    return invocation;
}

static bool returns_reference(const Clang *clang, CXCursor call)
{
    const CXCursor callee = clang->getCursorReferenced(call);
    return libclang_is_reference(clang->getCanonicalType(clang->getCursorResultType(callee)));
}

/* Returns the place that it gives a reference to, if it does. */
static const Expr *invoke(Reader *reader, CXCursor call, const Expr *result, bool is_exact)
{
    Invocation invocation = invocation_of(reader, call, is_exact);
    if (reader->lowering->has_failed)
        return NULL;
    if (invocation.self && assigns_copy(reader->clang, invocation.function) &&
        invocation.arguments.count == 1) {
        const int first = reader->lowering->items.count;
        const Expr *source =
            read_record_place(reader, invocation.arguments.items[0], invocation.is_exact);
        lowering_require(reader, !result && invariant_place(reader->unit, invocation.self,
                                                            lowering_since(reader, first)));
        copy(reader, invocation.self, source);
        return invocation.self;
    }
    invocation.result = result;
    return read_record_body(reader, &invocation);
}

const Expr *read_record_place(Reader *reader, CXCursor cursor, bool is_exact)
{
    const Clang *clang = reader->clang;
    cursor = without_parentheses(reader, cursor, &is_exact);
    if (!read_operates_on_records(reader, cursor))
        return read_expr(reader, cursor, is_exact);
    const bool is_call = cursor.kind == CXCursor_CallExpr;
    if (is_call && returns_reference(clang, cursor)) {
        const Expr *place = invoke(reader, cursor, NULL, is_exact);
        lowering_require(reader, place != NULL);
        return place ? place : build_integer(reader->arena, 0);
    }
    const char *name = is_call ? libclang_name(clang, cursor) : "";
    const Type *type = type_of(reader, cursor);
    const bool is_named = type->kind != TYPE_RECORD && !g_str_has_prefix(name, "operator");
    const Expr *temporary = lowering_temporary(
        reader, is_named ? arena_printf(clang->arena, "%s_result", name) : "", type);
    if (reader->lowering->has_failed)
        return temporary;
    if (type->kind == TYPE_RECORD)
        read_record_into(reader, temporary, cursor, is_exact);
    else
        invoke(reader, cursor, temporary, is_exact);
    return temporary;
}

const Expr *read_record_operand(Reader *reader, CXCursor cursor, bool is_exact)
{
    const int first = reader->lowering->items.count, made = reader->lowering->made.count;
    /* Either side may be a place that a reference binds to. */
    lowering_require(reader, cursor.kind != CXCursor_ConditionalOperator);
    const Expr *place = read_record_place(reader, cursor, is_exact);
    lowering_confine(reader, first, made);
    reader->lowered++;
    return place;
}

/* The item of a list without its designator, if that names the field that is next anyway. */
static CXCursor undesignated(Reader *reader, CXCursor item, const char *field)
{
    const Clang *clang = reader->clang;
    const CursorList parts = libclang_children(clang, item);
    if (item.kind != CXCursor_UnexposedExpr || parts.count < 2)
        return item;
    lowering_require(reader, field && parts.count == 2 &&
                                 parts.items[0].kind == CXCursor_MemberRef &&
                                 g_str_equal(libclang_name(clang, parts.items[0]), field));
    return parts.items[1];
}

/* From a list without inner braces. Returns how many of the items it has taken. */
static int fill_array(Reader *reader, const Expr *array, const CXCursor *items, int count,
                      bool is_exact)
{
    const ExprList scalars = record_scalars(reader->unit, array);
    lowering_require(reader, type_is_arithmetic(array->type->element));
    for (int i = 0; i < scalars.count; i++) {
        if (i >= count) {
            lowering_add(reader, build_assign(reader->arena, scalars.items[i],
                                              build_integer(reader->arena, 0)));
            continue;
        }
        lowering_require(reader, items[i].kind != CXCursor_InitListExpr);
        read_record_into(reader, scalars.items[i], undesignated(reader, items[i], NULL), is_exact);
    }
    return MIN(count, scalars.count);
}

static void fill_record(Reader *reader, const Expr *object, const CursorList *items, bool is_exact)
{
    const Clang *clang = reader->clang;
    const Record *record = object->type->record;
    int next = 0;
    lowering_require(reader, !read_has_constructor(reader, record, &(CXCursor){0}));
    for (int i = 0; i < record->fields.count && !reader->lowering->has_failed; i++) {
        const Field *field = &record->fields.items[i];
        const Expr *member = record_member(reader->arena, object, field);
        if (next == items->count) {
            read_record_default(reader, object, i, true);
            continue;
        }
        const CXCursor item = undesignated(reader, items->items[next], field->name);
        if (field->type->kind == TYPE_ARRAY && item.kind != CXCursor_InitListExpr)
            next += fill_array(reader, member, items->items + next, items->count - next, is_exact);
        else
            read_record_into(reader, member, item,
                             clang->equalCursors(item, items->items[next++]) && is_exact);
    }
    lowering_require(reader, next == items->count);
}

static void fill(Reader *reader, const Expr *target, CXCursor list, bool is_exact)
{
    const CursorList items = libclang_operands(reader->clang, list);
    is_exact = are_exact(reader, list, &items, is_exact);
    if (target->type->kind == TYPE_RECORD)
        fill_record(reader, target, &items, is_exact);
    else if (target->type->kind == TYPE_ARRAY)
        fill_array(reader, target, items.items, items.count, is_exact);
    else if (items.count)
        read_record_into(reader, target, items.items[0], is_exact);
    else
        lowering_add(reader, build_assign(reader->arena, target, build_integer(reader->arena, 0)));
}

static void choose(Reader *reader, const Expr *target, CXCursor choice, bool is_exact)
{
    const CursorList operands = libclang_operands(reader->clang, choice);
    is_exact = are_exact(reader, choice, &operands, is_exact);
    const Expr *condition = read_expr(reader, operands.items[0], is_exact);
    const int first = reader->lowering->items.count;
    const Stmt *sides[2];
    for (int i = 0; i < 2; i++) {
        read_record_into(reader, target, operands.items[i + 1], is_exact);
        sides[i] = lowering_take(reader, first);
    }
    lowering_require(reader, type_is_scalar(condition->type));
    lowering_add(reader, build_if(reader->arena, condition, sides[0], sides[1]));
}

static void construct(Reader *reader, const Expr *target, CXCursor call, bool zeroes, bool is_exact)
{
    const Clang *clang = reader->clang;
    if (constructs_copy(clang, call)) {
        const CursorList source = libclang_arguments(clang, call);
        read_record_into(reader, target, source.items[0],
                         are_exact(reader, call, &source, is_exact));
    } else if (clang->CXXMethod_isDefaulted(clang->getCursorReferenced(call))) {
        for (int i = 0; i < target->type->record->fields.count; i++)
            read_record_default(reader, target, i, zeroes);
    } else {
        Invocation invocation = invocation_of(reader, call, is_exact);
        invocation.self = target;
        read_record_body(reader, &invocation);
    }
}

static bool is_construction(const Clang *clang, CXCursor cursor)
{
    return cursor.kind == CXCursor_CallExpr &&
           (clang->getCursorReferenced(cursor).kind == CXCursor_Constructor ||
            constructs_copy(clang, cursor));
}

void read_record_into(Reader *reader, const Expr *target, CXCursor value, bool is_exact)
{
    const Clang *clang = reader->clang;
    value = without_parentheses(reader, value, &is_exact);
    if (reader->lowering->has_failed)
        return;
    if (value.kind == CXCursor_InitListExpr) {
        fill(reader, target, value, is_exact);
        return;
    }
    if (target->type->kind != TYPE_RECORD) {
        const Expr *scalar = read_expr(reader, value, is_exact);
        lowering_require(reader,
                         type_is_arithmetic(target->type)
                             ? type_is_arithmetic(scalar->type)
                             : type_equal(target->type, read_decayed(reader, scalar->type)));
        lowering_add(reader, build_assign(reader->arena, target, scalar));
        return;
    }
    const CursorList operands = libclang_operands(clang, value);
    if (!type_equal(target->type, record_type_of(reader, value)))
        lowering_require(reader, false);
    else if (is_cast(value) && operands.count)
        read_record_into(reader, target, operands.items[operands.count - 1],
                         are_exact(reader, value, &operands, is_exact));
    else if (value.kind == CXCursor_ConditionalOperator)
        choose(reader, target, value, is_exact);
    else if (is_construction(clang, value))
        construct(reader, target, value, true, is_exact);
    else if (read_operates_on_records(reader, value) && !returns_reference(clang, value))
        invoke(reader, value, target, is_exact);
    else
        copy(reader, target, read_record_place(reader, value, is_exact));
}

void read_record_initializer(Reader *reader, const Expr *variable, CXCursor declaration,
                             bool is_exact)
{
    const Clang *clang = reader->clang;
    const CXCursor value = clang->Cursor_getVarDeclInitializer(declaration);
    if (clang->Cursor_isNull(value))
        return;
    const Span span = text_extent(reader->text, value);
    const int after = text_token_at(reader->text, span.end);
    is_exact &= text_token_is(reader->text, after, ",") || text_token_is(reader->text, after, ";");
    const bool is_bare =
        is_construction(clang, value) &&
        libclang_begin(clang, value).int_data == clang->getCursorLocation(declaration).int_data &&
        libclang_words(clang, clang->getCursorExtent(value)).count == 1;
    if (is_bare)
        construct(reader, variable, value, false, false);
    else
        read_record_into(reader, variable, value, is_exact);
}

/* x = y = 0 is two statements. */
static void add_effect(Reader *reader, const Expr *expr)
{
    Stmt *stmt = read_effect(reader, expr, NOWHERE);
    const Expr *inner = stmt->kind == STMT_ASSIGN ? expr_strip(stmt->as.assign.value) : NULL;
    if (inner && inner->kind == EXPR_ASSIGN) {
        const int first = reader->lowering->items.count;
        add_effect(reader, inner);
        const Stmt *before = lowering_since(reader, first);
        stmt->as.assign.value = inner->operands.items[0];
        lowering_require(reader, invariant_place(reader->unit, stmt->as.assign.value, before) &&
                                     invariant_place(reader->unit, stmt->as.assign.target, before));
    }
    if (inner && stmt->as.assign.target->type->kind == TYPE_RECORD)
        copy(reader, stmt->as.assign.target, stmt->as.assign.value);
    else
        lowering_add(reader, stmt);
}

static void swap(Reader *reader, CXCursor call, bool is_exact)
{
    const CursorList arguments = libclang_arguments(reader->clang, call);
    const Expr *places[3];
    is_exact = are_exact(reader, call, &arguments, is_exact);
    for (int i = 1; i < 3; i++)
        places[i] = read_expr(reader, arguments.items[i - 1], is_exact);
    places[0] = lowering_temporary(reader, "spare", places[1]->type);
    const int first = reader->lowering->items.count;
    for (int i = 0; i < 3; i++)
        if (places[0]->type->kind == TYPE_RECORD)
            copy(reader, places[i], places[(i + 1) % 3]);
        else
            lowering_add(reader, build_assign(reader->arena, places[i], places[(i + 1) % 3]));
    const Stmt *stores = lowering_since(reader, first);
    for (int i = 1; i < 3; i++)
        lowering_require(
            reader, expr_variable(places[i]) ||
                        (expr_root(places[i]) && invariant_place(reader->unit, places[i], stores)));
}

void read_record_effect(Reader *reader, CXCursor cursor, bool is_exact)
{
    const Clang *clang = reader->clang;
    cursor = without_parentheses(reader, cursor, &is_exact);
    if (!read_operates_on_records(reader, cursor))
        add_effect(reader, read_expr(reader, cursor, is_exact));
    else if (cursor.kind == CXCursor_CallExpr && is_swap(reader, cursor))
        swap(reader, cursor, is_exact);
    else if (libclang_canonical_type(clang, cursor).kind == CXType_Void)
        invoke(reader, cursor, NULL, is_exact);
    else
        read_record_place(reader, cursor, is_exact);
}
