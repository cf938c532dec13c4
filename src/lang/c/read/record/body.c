/* The body of an operator, a constructor or another small function on records, in place of a call.
 * It may declare numbers and records, branch, and loop a few times; loops are written out. */
#include "lang/c/read/record/record.h"

#include "il/build.h"
#include "il/constant.h"

enum { DEEPEST_CALL = 8, MOST_TRIPS = RECORD_MOST_SCALARS };

typedef struct {
    Reader *reader;
    const Invocation *invocation;
    Frame frame;
    ExprList places; /* that references are bound to: the body must leave them where they are */
    ExprList values; /* that were copied where a reference might have seen a later value */
    const Expr *returned_place;
    int branches; /* around the current statement */
} Callee;

static void stand_for(Callee *callee, CXCursor variable, const Expr *value)
{
    g_hash_table_insert(callee->frame.arguments,
                        (void *)libclang_identity(callee->reader->clang, variable), (void *)value);
}

static bool is_never_changed(const Reader *reader, CXCursor variable)
{
    const Clang *clang = reader->clang;
    return clang->isConstQualifiedType(libclang_canonical_type(clang, variable)) ||
           !g_hash_table_contains(reader->uses.written, libclang_identity(clang, variable));
}

static const Expr *literal_of(Reader *reader, const Type *type, int64_t value)
{
    return build_convert(reader->arena, type, build_integer(reader->arena, value));
}

static void bind_copy(Callee *callee, CXCursor parameter, CXCursor argument, bool is_exact)
{
    Reader *reader = callee->reader;
    const Type *type = read_type(reader, reader->clang->getCursorType(parameter));
    const Expr *copy = lowering_temporary(reader, libclang_name(reader->clang, parameter), type);
    read_record_into(reader, copy, argument, is_exact);
    /* A constant may pick an element of a record. */
    const StmtList *items = &reader->lowering->items;
    const Stmt *last = items->items[items->count - 1];
    int64_t value = 0;
    const bool is_constant = type->kind == TYPE_INTEGER && last->kind == STMT_ASSIGN &&
                             is_never_changed(reader, parameter) &&
                             expr_constant(last->as.assign.value, &value);
    stand_for(callee, parameter, is_constant ? literal_of(reader, type, value) : copy);
}

/* Whether the text is a place, and not a call or a cast that the tree shows as one. */
static bool is_written_place(const Clang *clang, CXCursor argument)
{
    argument = libclang_written(clang, argument);
    return argument.kind == CXCursor_DeclRefExpr || argument.kind == CXCursor_MemberRefExpr ||
           argument.kind == CXCursor_ArraySubscriptExpr ||
           (argument.kind == CXCursor_CallExpr &&
            libclang_is_reference(clang->getCanonicalType(
                clang->getCursorResultType(clang->getCursorReferenced(argument)))));
}

static void bind_reference(Callee *callee, CXCursor parameter, CXCursor argument, bool is_exact)
{
    Reader *reader = callee->reader;
    const Type *type = read_type(reader, reader->clang->getCursorType(parameter));
    const Expr *value = NULL;
    if (type->kind == TYPE_RECORD &&
        libclang_written(reader->clang, argument).kind == CXCursor_InitListExpr) {
        value = lowering_temporary(reader, "", type);
        read_record_into(reader, value, argument, is_exact);
    } else {
        value = read_expr(reader, argument, is_exact);
    }
    const ExprKind kind = expr_strip(value)->kind;
    const bool is_place = kind == EXPR_VARIABLE || kind == EXPR_MEMBER || kind == EXPR_ELEMENT;
    if (type_equal(type, value->type) && !type->is_volatile &&
        (type->kind == TYPE_RECORD || (is_place && is_written_place(reader->clang, argument)))) {
        VECTOR_PUSH(reader->arena, &callee->places, value);
        stand_for(callee, parameter, value);
        return;
    }
    const Expr *copy = lowering_temporary(reader, libclang_name(reader->clang, parameter), type);
    lowering_require(reader,
                     type->is_const && type_is_arithmetic(type) && type_is_arithmetic(value->type));
    lowering_add(reader, build_assign(reader->arena, copy, value));
    if (kind != EXPR_BINARY || expr_strip(value)->as.op == OP_COMMA)
        VECTOR_PUSH(reader->arena, &callee->values, value);
    stand_for(callee, parameter, copy);
}

static void bind_arguments(Callee *callee, CXCursor definition)
{
    Reader *reader = callee->reader;
    const Clang *clang = reader->clang;
    const Invocation *invocation = callee->invocation;
    const Frame *outer = reader->frame;
    const int count = clang->Cursor_getNumArguments(definition);
    lowering_require(reader, invocation->arguments.count <= count);
    for (int i = 0; i < count && !reader->lowering->has_failed; i++) {
        const CXCursor parameter = clang->Cursor_getArgument(definition, (unsigned)i);
        const bool is_given = i < invocation->arguments.count;
        const CXCursor argument = is_given ? invocation->arguments.items[i]
                                           : clang->Cursor_getVarDeclInitializer(parameter);
        const int first = reader->lowering->items.count, made = reader->lowering->made.count;
        reader->frame = is_given ? outer : &callee->frame;
        if (clang->Cursor_isNull(argument))
            lowering_require(reader, false);
        else if (libclang_is_reference(libclang_canonical_type(clang, parameter)))
            bind_reference(callee, parameter, argument, is_given && invocation->is_exact);
        else
            bind_copy(callee, parameter, argument, is_given && invocation->is_exact);
        reader->frame = outer;
        lowering_confine(reader, first, made);
    }
}

static void declare(Callee *callee, CXCursor variable)
{
    Reader *reader = callee->reader;
    const Clang *clang = reader->clang;
    if (variable.kind != CXCursor_VarDecl || clang->Cursor_hasVarDeclGlobalStorage(variable) == 1 ||
        libclang_is_reference(libclang_canonical_type(clang, variable)) ||
        read_has_attribute(clang, variable, "cleanup")) {
        lowering_require(reader, false);
        return;
    }
    const Expr *own = lowering_temporary(reader, libclang_name(clang, variable),
                                         read_type(reader, clang->getCursorType(variable)));
    stand_for(callee, variable, own);
    if (!reader->lowering->has_failed)
        read_record_initializer(reader, own, variable, false);
}

static bool run(Callee *callee, const CXCursor *statements, int count);

static bool run_one(Callee *callee, CXCursor statement)
{
    return run(callee, &statement, 1);
}

static void give_back(Callee *callee, CXCursor statement)
{
    Reader *reader = callee->reader;
    const Clang *clang = reader->clang;
    const CursorList value = libclang_operands(clang, statement);
    const CXType type = clang->getCursorResultType(callee->invocation->function);
    if (value.count == 0)
        return;
    if (callee->invocation->result) {
        read_record_into(reader, callee->invocation->result, value.items[0], false);
    } else if (libclang_is_reference(clang->getCanonicalType(type))) {
        callee->returned_place = read_record_place(reader, value.items[0], false);
        lowering_require(reader, callee->branches == 0 && type_equal(read_type(reader, type),
                                                                     callee->returned_place->type));
    } else {
        read_record_effect(reader, value.items[0], false);
    }
}

static enum CXChildVisitResult find_return(CXCursor cursor, CXCursor parent, CXClientData context)
{
    (void)parent;
    (void)context;
    return cursor.kind == CXCursor_ReturnStmt ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool has_return(const Clang *clang, CXCursor statement)
{
    return clang->visitChildren(statement, find_return, NULL);
}

/* If a side may return, the statements after the branch go into each path that does not. */
static bool branch(Callee *callee, CXCursor statement, const CXCursor *rest, int count)
{
    Reader *reader = callee->reader;
    const Clang *clang = reader->clang;
    const CursorList parts = libclang_children(clang, statement);
    const StringList words = libclang_words(
        clang, clang->getRange(libclang_begin(clang, parts.items[0]),
                               libclang_begin(clang, parts.items[MIN(1, parts.count - 1)])));
    bool is_plain =
        clang->isExpression(parts.items[0].kind) && parts.count >= 2 && parts.count <= 3;
    for (int i = 0; i < words.count - 1; i++)
        is_plain &= !g_str_equal(words.items[i], ";");
    lowering_require(reader, is_plain && words.count > 1);
    if (reader->lowering->has_failed)
        return true;
    const Expr *condition = read_expr(reader, parts.items[0], false);
    lowering_require(reader, type_is_scalar(condition->type));
    const int first = reader->lowering->items.count;
    const Stmt *sides[2];
    bool returns = true;
    callee->branches++;
    for (int i = 0; i < 2; i++) {
        CursorList path = {0};
        if (i + 1 < parts.count)
            VECTOR_PUSH(clang->arena, &path, parts.items[i + 1]);
        for (int k = 0; k < count; k++)
            VECTOR_PUSH(clang->arena, &path, rest[k]);
        returns &= run(callee, path.items, path.count);
        sides[i] = lowering_take(reader, first);
    }
    callee->branches--;
    lowering_add(reader, build_if(reader->arena, condition, sides[0],
                                  sides[1]->as.block.items.count ? sides[1] : NULL));
    return returns;
}

/* for (int k = 0; k < 3; k++) */
static void write_out(Callee *callee, CXCursor loop)
{
    Reader *reader = callee->reader;
    const Clang *clang = reader->clang;
    const CursorList parts = libclang_children(clang, loop);
    const CursorList declared = libclang_children(clang, parts.items[0]);
    lowering_require(reader, parts.count == 4 && parts.items[0].kind == CXCursor_DeclStmt &&
                                 declared.count == 1 && !has_return(clang, loop));
    if (reader->lowering->has_failed)
        return;
    const CXCursor counter = declared.items[0];
    const CXCursor start = clang->Cursor_getVarDeclInitializer(counter);
    const Type *type = read_type(reader, clang->getCursorType(counter));
    const enum CXUnaryOperatorKind step = clang->getCursorUnaryOperatorKind(parts.items[2]);
    int64_t value = 0;
    bool goes_on =
        type->kind == TYPE_INTEGER && type->size >= type_int.size && !clang->Cursor_isNull(start) &&
        (step == CXUnaryOperator_PostInc || step == CXUnaryOperator_PreInc) &&
        clang->equalCursors(
            clang->getCursorReferenced(libclang_operands(clang, parts.items[2]).items[0]),
            counter) &&
        expr_constant(read_in_place(reader, start, false), &value) && value >= 0 &&
        value <= MOST_TRIPS;
    lowering_require(reader, goes_on);
    for (; !reader->lowering->has_failed; value++) {
        stand_for(callee, counter, literal_of(reader, type, value));
        lowering_require(
            reader,
            value <= MOST_TRIPS &&
                constant_truth(expr_strip(read_in_place(reader, parts.items[1], false)), &goes_on));
        if (!goes_on)
            break;
        run_one(callee, parts.items[3]);
    }
}

/* Returns whether they surely end in a return. */
static bool run(Callee *callee, const CXCursor *statements, int count)
{
    Reader *reader = callee->reader;
    const Clang *clang = reader->clang;
    for (int i = 0; i < count && !reader->lowering->has_failed; i++) {
        const CXCursor statement = statements[i];
        CursorList parts = libclang_children(clang, statement);
        if (read_does_nothing(clang, statement))
            continue;
        if (statement.kind == CXCursor_ReturnStmt) {
            give_back(callee, statement);
            return true;
        }
        if (statement.kind == CXCursor_CompoundStmt) {
            for (int j = i + 1; j < count; j++)
                VECTOR_PUSH(clang->arena, &parts, statements[j]);
            return run(callee, parts.items, parts.count);
        }
        if (statement.kind == CXCursor_IfStmt && has_return(clang, statement))
            return branch(callee, statement, statements + i + 1, count - i - 1);
        if (statement.kind == CXCursor_IfStmt)
            branch(callee, statement, NULL, 0);
        else if (statement.kind == CXCursor_ForStmt)
            write_out(callee, statement);
        else if (statement.kind == CXCursor_DeclStmt)
            for (int j = 0; j < parts.count; j++)
                declare(callee, parts.items[j]);
        else if (clang->isExpression(statement.kind))
            read_record_effect(reader, statement, false);
        else
            lowering_require(reader, false);
    }
    return false;
}

static const Expr *pointer_to(Arena *arena, const Expr *object)
{
    const bool is_pointee = object->kind == EXPR_UNARY && object->as.op == OP_DEREFERENCE &&
                            object->operands.items[0]->type->kind == TYPE_POINTER;
    return is_pointee ? object->operands.items[0] : build_unary(arena, OP_ADDRESS, object);
}

static Frame frame_for(Reader *reader, const Expr *object)
{
    const int depth = reader->frame ? reader->frame->depth + 1 : 1;
    lowering_require(reader, depth <= DEEPEST_CALL);
    return (Frame){arena_pointer_table(reader->clang->arena),
                   object ? pointer_to(reader->arena, object) : NULL, depth};
}

static void construct_by_default(Reader *reader, const Expr *object, bool zeroes)
{
    const Type *type = object->type;
    CXCursor constructor;
    if (type->kind != TYPE_RECORD) {
        const ExprList scalars = record_scalars(reader->unit, object);
        lowering_require(reader, !type->element || type->element->kind != TYPE_RECORD);
        for (int i = 0; i < scalars.count; i++)
            if (zeroes || scalars.items[i]->type->kind == TYPE_COMPLEX)
                lowering_add(reader, build_assign(reader->arena, scalars.items[i],
                                                  build_integer(reader->arena, 0)));
    } else if (read_has_constructor(reader, type->record, &constructor) &&
               !reader->clang->Cursor_isNull(constructor)) {
        lowering_require(reader, reader->clang->getCursorSemanticParent(constructor).kind !=
                                     CXCursor_ClassTemplate);
        read_record_body(reader, &(Invocation){.function = constructor, .self = object});
    } else {
        for (int i = 0; i < type->record->fields.count; i++)
            read_record_default(reader, object, i, zeroes);
    }
}

void read_record_default(Reader *reader, const Expr *object, int index, bool zeroes)
{
    const Record *record = object->type->record;
    const Expr *member = record_member(reader->arena, object, &record->fields.items[index]);
    const CXCursor value = read_field_default(reader, record, index);
    if (reader->clang->Cursor_isNull(value)) {
        construct_by_default(reader, member, zeroes);
        return;
    }
    const Frame *outer = reader->frame, frame = frame_for(reader, object);
    reader->frame = &frame;
    read_record_into(reader, member, value, false);
    reader->frame = outer;
}

/* libclang shows each of a constructor's written initializers as a member and then a value. */
static void initialize_fields(Callee *callee, CXCursor definition)
{
    Reader *reader = callee->reader;
    const Clang *clang = reader->clang;
    const Expr *self = callee->invocation->self;
    const Record *record = self->type->record;
    const CursorList parts = libclang_children(clang, definition);
    for (int i = 0; i < parts.count; i++)
        if (clang->isExpression(parts.items[i].kind) &&
            (i == 0 || parts.items[i - 1].kind != CXCursor_MemberRef)) {
            read_record_into(reader, self, parts.items[i], false); /* it delegates */
            return;
        }
    for (int i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        int at = 0;
        while (at < parts.count &&
               (parts.items[at].kind != CXCursor_MemberRef ||
                !g_str_equal(libclang_name(clang, parts.items[at]), field->name)))
            at++;
        const Expr *member = record_member(reader->arena, self, field);
        if (at + 1 >= parts.count)
            read_record_default(reader, self, i, false);
        else if (parts.items[at + 1].kind == CXCursor_UnexposedExpr &&
                 libclang_children(clang, parts.items[at + 1]).count == 0 &&
                 !libclang_begin(clang, parts.items[at + 1]).int_data)
            construct_by_default(reader, member, true); /* x() */
        else
            read_record_into(reader, member, parts.items[at + 1], false);
    }
}

const Expr *read_record_body(Reader *reader, const Invocation *invocation)
{
    const Clang *clang = reader->clang;
    const CXCursor definition = clang->getCursorDefinition(invocation->function);
    const Frame *outer = reader->frame;
    Callee callee = {reader, invocation, frame_for(reader, invocation->self), .branches = 0};
    lowering_require(reader, !clang->Cursor_isNull(definition) &&
                                 !clang->Cursor_isNull(libclang_body(clang, definition)) &&
                                 !read_is_out_of_reach(reader, definition));
    if (reader->lowering->has_failed)
        return NULL;
    if (invocation->self)
        VECTOR_PUSH(reader->arena, &callee.places, invocation->self);
    bind_arguments(&callee, definition);
    const int first = reader->lowering->items.count;
    reader->frame = &callee.frame;
    if (definition.kind == CXCursor_Constructor && !reader->lowering->has_failed)
        initialize_fields(&callee, definition);
    const bool returns = run_one(&callee, libclang_body(clang, definition));
    reader->frame = outer;
    lowering_require(reader, returns || !invocation->result);
    const Stmt *body = lowering_since(reader, first);
    for (int i = 0; i < callee.places.count; i++)
        lowering_require(reader, invariant_place(reader->unit, callee.places.items[i], body));
    for (int i = 0; i < callee.values.count; i++)
        lowering_require(reader, invariant_value(reader->unit, callee.values.items[i], body));
    return callee.returned_place;
}
