/* Clang's statements as the IL's. */
#include "lang/c/read/reader.h"

#include "il/build.h"
#include "lang/c/read/record/record.h"
#include "lang/directives.h"

Stmt *read_mark_textless(Reader *reader, Stmt *stmt, Span span)
{
    stmt->text = TEXT_GENERATED;
    stmt->span = span;
    g_hash_table_add(reader->details->loose, stmt);
    return stmt;
}

static Stmt *place(Reader *reader, Stmt *stmt, Span span, bool has_text)
{
    stmt->span = span;
    stmt->text = TEXT_VERBATIM;
    stmt->is_directed |= reader->pins_all;
    return has_text ? stmt : read_mark_textless(reader, stmt, span);
}

Stmt *read_opaque_stmt(Reader *reader, Span span, const char *form)
{
    Stmt *stmt = place(reader, build_stmt(reader->arena, STMT_OPAQUE), span, true);
    stmt->as.opaque.form = form;
    g_hash_table_insert(reader->details->opaque, details_key(reader->current.details, span), stmt);
    read_add_unseen(reader, stmt);
    return stmt;
}

static enum CXChildVisitResult find_goto(CXCursor cursor, CXCursor parent, CXClientData found)
{
    (void)parent;
    if (cursor.kind == CXCursor_LabelRef) {
        GArray *references = found;
        g_array_append_val(references, cursor);
    }
    return CXChildVisit_Recurse;
}

/* Adds what an opaque statement may touch and where it may jump. */
static void add_effects(Reader *reader, Stmt *opaque, CXCursor cursor)
{
    ExprList mentions = read_mentions(reader, cursor);
    for (int i = 0; i < mentions.count; i++)
        VECTOR_PUSH(reader->arena, &opaque->as.opaque.parts, mentions.items[i]);
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(CXCursor));
    reader->clang->visitChildren(cursor, find_goto, labels);
    for (guint i = 0; i < labels->len; i++) {
        const char *name = libclang_name(reader->clang, g_array_index(labels, CXCursor, i));
        VECTOR_PUSH(reader->arena, &opaque->as.opaque.labels, arena_strdup(reader->arena, name));
    }
}

Stmt *read_effect(Reader *reader, const Expr *expr, Span span)
{
    Arena *arena = reader->arena;
    const Expr *root = expr_strip(expr);
    const Expr *const *operands = root->operands.items;
    if (root->kind == EXPR_BINARY && root->as.op == OP_COMMA) {
        const Stmt *items[2];
        for (int i = 0; i < 2; i++)
            items[i] = read_mark_textless(reader, read_effect(reader, operands[i], span), span);
        return build_sequence(arena, items, 2);
    }
    Stmt *stmt = NULL;
    if (root->kind == EXPR_ASSIGN) {
        stmt = build_assign(arena, operands[0], operands[1]);
        stmt->as.assign.op = root->as.op;
    } else if (root->kind == EXPR_UNARY && operator_steps(root->as.op)) {
        bool is_up = root->as.op == OP_PRE_INCREMENT || root->as.op == OP_POST_INCREMENT;
        stmt = build_assign(arena, operands[0], build_integer(arena, 1));
        stmt->as.assign.op = is_up ? OP_ADD : OP_SUBTRACT;
    } else {
        stmt = build_stmt(arena, STMT_EVALUATE);
        stmt->as.evaluate = expr;
    }
    return stmt;
}

static Stmt *read_expression(Reader *reader, const Part *part)
{
    const Text *text = reader->text;
    bool is_fenced =
        part_is_exact(part) && text_token_is(text, text_token_at(text, part->span.end) - 1, ";");
    const Expr *expr = read_expr(reader, part->cursor, is_fenced);
    if (is_fenced && expr->kind == EXPR_MACRO && expr_strip(expr)->kind == EXPR_ASSIGN)
        g_hash_table_insert(reader->details->assigning,
                            details_key(reader->current.details, part->span), (void *)expr);
    return read_effect(reader, expr, part->span);
}

static void add_gap(Reader *reader, StmtList *items, int begin, int end)
{
    const Stmt *gap = begin < end ? read_gap(reader, begin, end) : NULL;
    if (gap)
        VECTOR_PUSH(reader->arena, items, gap);
}

static int start_with_pragmas(const Reader *reader, const Stmt *stmt)
{
    const Span *pragmas =
        g_hash_table_lookup(reader->details->pragmas, GINT_TO_POINTER(stmt->span.begin));
    return pragmas ? pragmas->begin : stmt->span.begin;
}

/* Statements whose texts overlap, as those of one macro call do, make one sequence. */
static const Stmt *read_group(Reader *reader, const Part *parts, int count)
{
    Span span = NOWHERE;
    StmtList items = {0};
    bool was_unprintable = reader->is_unprintable;
    reader->is_unprintable = false;
    for (int i = 0; i < count; i++) {
        const Stmt *item = read_stmt(reader, &parts[i]);
        span = span_join(span, parts[i].span);
        if (parts[i].cursor.kind != CXCursor_NullStmt)
            VECTOR_PUSH(reader->clang->arena, &items, item);
    }
    bool has_text = parts[0].has_head && parts[count - 1].has_tail;
    Stmt *group =
        place(reader, build_sequence(reader->arena, items.items, items.count), span, has_text);
    if (has_text && (reader->is_unprintable || read_has_inner_directive(reader, group, span) ||
                     read_has_unseen_macro(reader, group, span) ||
                     read_binding(reader, span, part_is_loop(parts[0].cursor)).is_bound)) {
        group = read_opaque_stmt(reader, span, "a macro that holds statements");
        for (int i = 0; i < count; i++) {
            add_effects(reader, group, parts[i].cursor);
            read_note_hidden(reader, parts[i].cursor);
        }
        reader->is_unprintable = false;
    }
    reader->is_unprintable |= was_unprintable;
    return group;
}

/* A label and its statement join the block that they stand in. */
static void add_item(Reader *reader, StmtList *items, const Stmt *item)
{
    const StmtList *inner = &item->as.block.items;
    if (item->kind != STMT_BLOCK || item->as.block.is_scope || inner->count == 0 ||
        inner->items[0]->kind != STMT_LABEL || inner->items[0]->text != item->text ||
        inner->items[inner->count - 1]->text != item->text) {
        VECTOR_PUSH(reader->arena, items, item);
        return;
    }
    for (int i = 0; i < inner->count; i++)
        VECTOR_PUSH(reader->arena, items, inner->items[i]);
}

static Stmt *read_items(Reader *reader, const Part *part, SymbolList *aliases)
{
    const Text *text = reader->text;
    PartList parts = read_parts(reader, part);
    Stmt *block = build_scope(reader->arena, NULL, 0);
    StmtList *items = &block->as.block.items;
    int first = text_token_at(text, part->span.begin),
        last = text_token_at(text, part->span.end) - 1;
    int from = text_token_is(text, first, "{") ? text->tokens.items[first].end : G_MAXINT;
    for (int i = 0, count = 0; i < parts.count; i += count) {
        for (count = 1; i + count < parts.count && !parts.items[i + count].has_head;)
            count++;
        const Symbol *alias =
            part_is_exact(&parts.items[i]) ? read_alias(reader, &parts.items[i]) : NULL;
        if (alias)
            VECTOR_PUSH(reader->clang->arena, aliases, alias);
        const Stmt *item =
            alias ? place(reader, build_sequence(reader->arena, NULL, 0), parts.items[i].span, true)
            : count == 1 ? read_stmt(reader, &parts.items[i])
                         : read_group(reader, &parts.items[i], count);
        if (!span_contains(part->span, item->span))
            return NULL; /* it comes from an included file */
        add_gap(reader, items, from, start_with_pragmas(reader, item));
        add_item(reader, items, item);
        from = item->span.end;
    }
    if (text_token_is(text, last, "}"))
        add_gap(reader, items, from, text->tokens.items[last].begin);
    return block;
}

static Stmt *read_block(Reader *reader, const Part *part)
{
    for (int uses = reader->details->aliases.count;; reader->details->aliases.count = uses) {
        SymbolList aliases = {0};
        Stmt *block = read_items(reader, part, &aliases);
        if (!block || read_aliases_hold(reader, &aliases, block))
            return block;
    }
}

static const Expr *read_case_value(Reader *reader, const PartList *parts)
{
    const Expr *first = read_clause(reader, &parts->items[0]);
    if (parts->count == 2)
        return first;
    const Expr *range[] = {first, read_clause(reader, &parts->items[1]),
                           build_expr(reader->arena, EXPR_ABSENT, &type_void, NULL, 0)};
    return build_expr(reader->arena, EXPR_RANGE, first->type, range, 3);
}

static Stmt *read_label(Reader *reader, const Part *part)
{
    const Text *text = reader->text;
    Arena *arena = reader->arena;
    PartList parts = read_parts(reader, part);
    const Part *target = &parts.items[parts.count - 1];
    Stmt *label = build_stmt(arena, STMT_LABEL), *sequence = build_sequence(arena, NULL, 0);
    if (part->cursor.kind == CXCursor_LabelStmt)
        label->as.label.name = arena_strdup(arena, libclang_name(reader->clang, part->cursor));
    if (part->cursor.kind == CXCursor_CaseStmt) {
        const Expr *value = read_case_value(reader, &parts);
        VECTOR_PUSH(arena, &label->as.label.cases, value);
    }
    int colon = text_token_at(text, target->span.begin) - 1;
    bool has_text = part->has_head && target->has_head && text_token_is(text, colon, ":");
    Span span = part->span;
    if (has_text)
        span.end = text->tokens.items[colon].end;
    StmtList *items = &sequence->as.block.items;
    VECTOR_PUSH(arena, items, place(reader, label, span, has_text));
    const Stmt *stmt = read_stmt(reader, target);
    if (has_text)
        add_gap(reader, items, span.end, start_with_pragmas(reader, stmt));
    add_item(reader, items, stmt);
    return sequence;
}

/* if and switch. */
static Stmt *read_choice(Reader *reader, const Part *part)
{
    PartList parts = read_parts(reader, part);
    bool is_if = part->cursor.kind == CXCursor_IfStmt;
    const Text *text = reader->text;
    /* C++ can declare before or in the condition, or decide it at compile time. */
    if (reader->details->is_cpp &&
        (parts.count < 2 || parts.count > 2 + is_if ||
         !reader->clang->isExpression(parts.items[0].cursor.kind) ||
         text_token_is(text, text_token_at(text, parts.items[0].span.end), ";") ||
         text_token_is(text, text_token_at(text, part->span.begin) + 1, "constexpr")))
        return NULL;
    const Expr *condition = read_clause(reader, &parts.items[0]);
    const Stmt *body = read_stmt(reader, &parts.items[1]);
    if (is_if)
        return build_if(reader->arena, condition, body,
                        parts.count == 3 ? read_stmt(reader, &parts.items[2]) : NULL);
    Stmt *stmt = build_stmt(reader->arena, STMT_SWITCH);
    stmt->as.choice.selector = condition;
    stmt->as.choice.body = body;
    return stmt;
}

static Stmt *read_jump(Reader *reader, const Part *part, JumpKind kind)
{
    PartList parts = read_parts(reader, part);
    Stmt *stmt = build_stmt(reader->arena, STMT_JUMP);
    stmt->as.jump.kind = kind;
    if (part->cursor.kind == CXCursor_GotoStmt) {
        const char *name = libclang_name(reader->clang, parts.items[0].cursor);
        VECTOR_PUSH(reader->arena, &stmt->as.jump.labels, arena_strdup(reader->arena, name));
    } else if (parts.count) {
        stmt->as.jump.value = read_clause(reader, &parts.items[0]);
    }
    return stmt;
}

/* NULL if the statement has to stay opaque. */
static Stmt *read_kind(Reader *reader, const Part *part)
{
    Stmt *on_fields = read_record_stmt(reader, part);
    if (on_fields)
        return on_fields;
    if (reader->clang->isExpression(part->cursor.kind))
        return read_expression(reader, part);
    if (part_is_label(part->cursor))
        return read_label(reader, part);
    switch (part->cursor.kind) {
    case CXCursor_CompoundStmt:
        return read_block(reader, part);
    case CXCursor_NullStmt:
        return build_sequence(reader->arena, NULL, 0);
    case CXCursor_DeclStmt:
        return read_declaration(reader, part);
    case CXCursor_ForStmt: {
        Stmt *counted = read_iterator_loop(reader, part);
        return counted ? counted : read_loop(reader, part);
    }
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
        return read_loop(reader, part);
    case CXCursor_CXXForRangeStmt:
        return reader->details->is_literal ? NULL : read_range_loop(reader, part);
    case CXCursor_IfStmt:
    case CXCursor_SwitchStmt:
        return read_choice(reader, part);
    case CXCursor_BreakStmt:
        return read_jump(reader, part, JUMP_BREAK);
    case CXCursor_ContinueStmt:
        return read_jump(reader, part, JUMP_CONTINUE);
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
        return read_jump(reader, part, JUMP_GOTO);
    case CXCursor_ReturnStmt:
        return read_jump(reader, part, JUMP_RETURN);
    default:
        return NULL;
    }
}

static const char *form_of(const Reader *reader, const Part *part)
{
    if (text_has_call(reader->text, part->span.begin, part->span.begin + 1))
        return "a macro that whet cannot analyse";
    switch (part->cursor.kind) {
    case CXCursor_DeclStmt:
        return read_declaration_form(reader, part->cursor);
    case CXCursor_CXXTryStmt:
        return "a try block, which an exception may leave at any point";
    case CXCursor_CXXForRangeStmt:
        return "a range-for over something other than a plain vector or array";
    case CXCursor_ForStmt:
        return "a loop whose header declares an object (an iterator is followed only from "
               "`v.begin()` to `v.end()`, as `*it` or `it->`)";
    case CXCursor_GCCAsmStmt:
        return "inline assembly";
    default:
        return "a statement that whet does not analyse";
    }
}

/* The blocks and loops inside an opaque statement of C++: a lambda's body, a try block. */
static void add_bodies(Reader *reader, Stmt *opaque, const Part *part)
{
    const Text *text = reader->text;
    StmtList *bodies = &opaque->as.opaque.bodies;
    PartList parts = read_parts(reader, part);
    for (int i = 0; i < parts.count; i++) {
        Part inner = parts.items[i];
        bool is_block = inner.cursor.kind == CXCursor_CompoundStmt && inner.span.source &&
                        text_token_is(text, text_token_at(text, inner.span.begin), "{") &&
                        text_token_is(text, text_token_at(text, inner.span.end) - 1, "}");
        bool is_new =
            bodies->count == 0 || bodies->items[bodies->count - 1]->span.end <= inner.span.begin;
        inner.has_head |= is_block;
        inner.has_tail |= is_block;
        bool is_nest =
            part_is_loop(inner.cursor) && part_is_exact(&inner) && part_is_loop(part->cursor);
        if ((is_block || is_nest) && is_new && span_contains(opaque->span, inner.span)) {
            const Stmt *body = read_stmt(reader, &inner);
            VECTOR_PUSH(reader->arena, bodies, body);
        } else if (!is_block && inner.cursor.kind != CXCursor_StmtExpr &&
                   inner.cursor.kind != CXCursor_StructDecl &&
                   inner.cursor.kind != CXCursor_ClassDecl) {
            add_bodies(reader, opaque, &inner);
        }
    }
}

static Stmt *read_unseen(Reader *reader, const Part *part)
{
    Stmt *opaque = read_opaque_stmt(reader, part->span, form_of(reader, part));
    add_effects(reader, opaque, part->cursor);
    if (reader->details->is_literal)
        read_shape(reader, opaque, part);
    else if (reader->details->is_cpp)
        add_bodies(reader, opaque, part);
    /* Inside a loop, the code that uses a type could be moved away from it. */
    opaque->as.opaque.is_inert = part->cursor.kind == CXCursor_DeclStmt && reader->loops == 0 &&
                                 opaque->as.opaque.parts.count == 0 &&
                                 read_declares_only_types(reader, part->cursor);
    return opaque;
}

static bool has_only_placed_children(const Stmt *stmt)
{
    int count = stmt_child_count(stmt);
    for (int i = 0; i < count; i++) {
        const Stmt *child = stmt_child(stmt, i);
        bool is_header = stmt->kind == STMT_WHILE && child != stmt->as.repeat.body;
        if (child->text == TEXT_GENERATED && !is_header)
            return false;
    }
    return true;
}

/* Makes a statement opaque to the loops around it; those inside it can still be rewritten. */
static Stmt *wrap(Reader *reader, Stmt *stmt, Span span, const char *form)
{
    stmt->is_directed |= stmt->kind != STMT_BLOCK;
    if (stmt->kind == STMT_OPAQUE) {
        stmt->span = span;
        read_add_unseen(reader, stmt);
        g_hash_table_insert(reader->details->opaque, details_key(reader->current.details, span),
                            stmt);
        return stmt;
    }
    Stmt *opaque = read_opaque_stmt(reader, span, form);
    VECTOR_PUSH(reader->arena, &opaque->as.opaque.bodies, stmt);
    return opaque;
}

static Stmt *read_exact(Reader *reader, const Part *part)
{
    bool was_unprintable = reader->is_unprintable;
    reader->is_unprintable = false;
    Stmt *stmt = read_assertion(reader, part);
    if (!stmt)
        stmt = read_kind(reader, part);
    const bool has_unseen = stmt && read_has_unseen_macro(reader, stmt, part->span);
    Stmt *assertion = has_unseen ? read_dropped_assertion(reader, part->span) : NULL;
    if (assertion)
        stmt = assertion;
    bool is_unprintable = reader->is_unprintable || (has_unseen && !assertion),
         has_inner_directive = stmt && read_has_inner_directive(reader, stmt, part->span);
    reader->is_unprintable = was_unprintable;
    if (!stmt)
        return read_unseen(reader, part);
    place(reader, stmt, part->span, true);
    if (!is_unprintable && !has_inner_directive)
        return stmt;
    const char *form = has_inner_directive ? "a statement with a preprocessor line inside it"
                       : has_unseen        ? "a macro that may do more or less in another build"
                                           : NULL;
    bool is_leaf = stmt_child_count(stmt) == 0 && stmt->kind != STMT_JUMP;
    if (is_leaf || !has_only_placed_children(stmt) ||
        (has_inner_directive && stmt->kind == STMT_BLOCK)) {
        stmt = read_unseen(reader, part);
        stmt->as.opaque.form = form ? form : stmt->as.opaque.form;
        return stmt;
    }
    return wrap(reader, stmt, part->span, form ? form : form_of(reader, part));
}

static Stmt *read_loose(Reader *reader, const Part *part)
{
    Stmt *stmt = read_kind(reader, part);
    reader->is_unprintable |= !stmt;
    return place(reader, stmt ? stmt : build_sequence(reader->arena, NULL, 0), part->span, false);
}

static bool reads_beyond(const Expr *uses, const Stmt *loop)
{
    for (int i = 0; i < uses->operands.count; i++) {
        const Symbol *symbol = expr_variable(uses->operands.items[i]);
        if (symbol && !stmt_mentions(loop, symbol))
            return true;
    }
    return false;
}

static Stmt *bind(Reader *reader, Stmt *stmt, const Binding *binding)
{
    const Expr *uses = binding->is_region || reader->details->is_literal
                           ? NULL
                           : read_clause_uses(reader, binding, stmt);
    const bool is_skipped = binding->condition.source != NULL;
    if (binding->is_region || (uses && stmt->kind != STMT_LOOP))
        return wrap(reader, stmt, span_join(binding->span, stmt->span), FORM_CONSTRUCT);
    /* Pragmas that this build skips leave the loop free, unless only they keep a value alive. */
    if (uses && (!is_skipped || reads_beyond(uses, stmt))) {
        stmt->as.loop.worth = uses;
        stmt->is_directed = true;
    }
    stmt->is_directed |= !is_skipped;
    if (is_skipped && stmt->kind == STMT_LOOP && !stmt->as.loop.declares_counter)
        symbol_list_add(reader->arena, &stmt->as.loop.privates, stmt->as.loop.counter);
    if (binding->span.source)
        g_hash_table_insert(reader->details->pragmas, GINT_TO_POINTER(stmt->span.begin),
                            arena_copy(reader->arena, &binding->span, sizeof(Span)));
    return stmt;
}

/* What binds to the statement in this build. Pragmas that it skips do not restrict the loop. */
static Binding binding_of(Reader *reader, const Part *part)
{
    Arena *scratch = reader->clang->arena;
    RoutineDetails *routine = reader->current.details;
    Binding binding = read_binding(reader, part->span, part_is_loop(part->cursor));
    if (!binding.condition.source)
        return binding;
    if (!routine->enabling_if.source)
        routine->enabling_if = binding.condition;
    if (!g_str_equal(span_text(scratch, routine->enabling_if),
                     span_text(scratch, binding.condition))) {
        binding.condition = NOWHERE;
        return binding;
    }
    VECTOR_PUSH(reader->arena, &routine->skipped_pragmas, binding.span);
    return (Binding){.span = binding.span, .condition = binding.condition, .is_bound = true};
}

const Stmt *read_stmt(Reader *reader, const Part *part)
{
    bool loops = part_is_loop(part->cursor), pinned_all = reader->pins_all;
    int pinned_loops = reader->pinned_loops;
    Binding binding = part_is_exact(part) ? binding_of(reader, part) : (Binding){0};
    reader->pins_all |= binding.is_sealed;
    reader->pinned_loops = MAX(pinned_loops, binding.is_region ? 0 : binding.loops) - loops;
    Stmt *stmt = part_is_exact(part) ? read_exact(reader, part) : read_loose(reader, part);
    reader->pins_all = pinned_all;
    reader->pinned_loops = pinned_loops;
    stmt->is_directed |= loops && pinned_loops > 0;
    return binding.is_bound ? bind(reader, stmt, &binding) : stmt;
}
