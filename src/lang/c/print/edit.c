/* Copies the user's text and prints the edits in it. */
#include "lang/c/print/printer.h"

#include "base/diag.h"
#include "il/build.h"
#include "lang/edit.h"

#include <string.h>

static bool mentions_renamed(const Printer *printer, const Stmt *stmt)
{
    const SymbolList *renamed = namer_renamed(printer->namer);
    for (int i = 0; i < renamed->count; i++)
        if (stmt_mentions(stmt, renamed->items[i]))
            return true;
    return false;
}

static bool holds(Span span, int offset)
{
    return span.source && span.begin <= offset && offset < span.end;
}

static bool is_replaced(const Printer *printer, int offset)
{
    for (int i = printer->regions.count - 1; i >= 0; i--)
        if (holds(printer->regions.items[i].span, offset))
            return !printer->regions.items[i].is_kept;
    return true;
}

bool print_is_stale(const Printer *printer, Span text, Span kept)
{
    for (int i = 0; i < printer->details->aliases.count && text.source == printer->unit->source;
         i++) {
        AliasUse alias = printer->details->aliases.items[i];
        if (holds(text, alias.use) && !holds(kept, alias.declaration) &&
            is_replaced(printer, alias.declaration))
            return true;
    }
    return false;
}

static bool names_renamed(const Printer *printer, const Stmt *stmt)
{
    const Symbol *own = stmt->kind == STMT_DECLARE ? stmt->as.declare.symbol
                        : stmt->kind == STMT_LOOP  ? stmt->as.loop.counter
                                                   : NULL;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        if (print_mentions_renamed(printer, stmt_expr(stmt, i)) ||
            print_is_stale(printer, stmt_expr(stmt, i)->span, stmt->span))
            return true;
    /* The header of a range-for names its container, which no expression of the loop spans. */
    if (stmt->kind == STMT_LOOP && own->is_generated &&
        print_is_stale(printer,
                       (Span){stmt->span.source, stmt->span.begin, stmt->as.loop.body->span.begin},
                       stmt->span))
        return true;
    return own && symbol_list_has(namer_renamed(printer->namer), own);
}

bool print_keeps_text(Printer *printer, const Stmt *stmt)
{
    if (stmt->text == TEXT_GENERATED || !stmt->span.source || names_renamed(printer, stmt))
        return false;
    /* The text of a range-for declares no counter for new code inside it to use. */
    if (stmt->kind == STMT_LOOP && stmt->as.loop.counter->is_generated && stmt->text == TEXT_SHELL)
        return false;
    if (stmt_child_count(stmt) == 0 && print_is_stale(printer, stmt->span, stmt->span))
        return false;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        const Stmt *child = stmt_child(stmt, i);
        if (!stmt_place(child).source &&
            ((stmt->text == TEXT_SHELL && !g_hash_table_contains(printer->details->loose, child)) ||
             mentions_renamed(printer, child) || print_is_stale(printer, child->span, stmt->span)))
            return false;
    }
    return true;
}

typedef struct {
    const Symbol *symbol;
    const Stmt *skipped;
    bool is_found;
} UseSearch;

static bool find_use(const Stmt *stmt, void *context)
{
    UseSearch *search = context;
    if (stmt == search->skipped || search->is_found)
        return false;
    search->is_found |= stmt->kind != STMT_BLOCK && stmt_mentions(stmt, search->symbol);
    return stmt->kind == STMT_BLOCK;
}

/* Whether the statement declares something, and nothing that is needed after it. */
static bool keeps_declarations_to_itself(Printer *printer, const Stmt *stmt)
{
    if (stmt->kind == STMT_BLOCK && stmt->as.block.is_scope)
        return false;
    StmtList items = stmt_items(printer->arena, stmt);
    bool declares = false;
    for (int i = 0; i < items.count; i++) {
        const Stmt *item = items.items[i];
        declares |= item->kind == STMT_LOOP && !print_is_closed(printer, item) &&
                    !print_keeps_text(printer, item);
        if (item->kind != STMT_DECLARE)
            continue;
        UseSearch search = {item->as.declare.symbol, stmt, !item->as.declare.symbol->is_generated};
        stmt_walk(printer->scope, find_use, &search);
        if (search.is_found)
            return false;
        declares = true;
    }
    return declares;
}

/* Mentions each variable that has lost its last reader here, so that no compiler warns of it. */
static const Stmt *with_unused(Printer *printer, const Stmt *stmt, Span place)
{
    Arena *arena = printer->arena;
    const Expr *uses = NULL;
    SymbolList *unused = &printer->unused;
    for (int i = 0; i < unused->count; i++) {
        const Symbol *symbol = unused->items[i];
        const char *name = arena_defer(arena, g_regex_escape_string(symbol->name, -1), g_free);
        if (symbol->span.end > place.begin ||
            !g_regex_match_simple(arena_printf(arena, "\\b%s\\b", name), span_text(arena, place),
                                  G_REGEX_RAW, 0))
            continue;
        const Expr *use = build_expr(arena, EXPR_CONVERT, &type_void,
                                     (const Expr *[]){build_variable(arena, symbol)}, 1);
        uses = uses ? build_binary(arena, OP_COMMA, uses, use) : use;
        memmove((void *)&unused->items[i], (const void *)&unused->items[i + 1],
                sizeof(const Symbol *) * (size_t)(--unused->count - i));
        i--;
    }
    if (!uses)
        return stmt;
    Stmt *mention = build_stmt(arena, STMT_EVALUATE);
    mention->as.evaluate = uses;
    return build_sequence(arena, (const Stmt *[]){stmt, mention}, 2);
}

/* Whether only blanks stand between a header and the place of its body. */
static bool follows_header(const Printer *printer, const Stmt *parent, Span place)
{
    const char *text = place.source->text;
    int end = place.begin;
    while (end > 0 && g_ascii_isspace(text[end - 1]))
        end--;
    for (int i = 0; i < printer->unit->comments.count; i++)
        if (printer->unit->comments.items[i].end >= end &&
            printer->unit->comments.items[i].begin < end)
            return false;
    return parent->kind != STMT_OPAQUE && !writer_follows_directive(&printer->writer);
}

/* Prints a replacement for one statement that is the whole body of its parent. */
static void print_as_body(Printer *printer, const Stmt *parent, const Stmt *stmt, Span place,
                          const SpanList *left_over)
{
    Writer *writer = &printer->writer;
    bool was_braced = place.source->text[place.begin] == '{';
    if (!was_braced && stmt->kind != STMT_BLOCK && print_is_closed(printer, stmt)) {
        print_comments_above(printer, left_over);
        print_stmt(printer, stmt);
        return;
    }
    if (parent && !was_braced && follows_header(printer, parent, place)) {
        writer_trim(writer);
        put(printer, " ");
        writer->indent = edit_indentation(place.source, parent->span.begin) + writer->shift;
    }
    writer->is_fresh = false;
    int scope = print_open_brace(printer);
    print_comments_above(printer, left_over);
    print_items(printer, stmt);
    print_close_brace(printer, scope);
}

static void print_as_item(Printer *printer, const Stmt *stmt, const SpanList *left_over)
{
    bool follows_label = writer_last(&printer->writer) == ':';
    StmtList items = stmt_items(printer->arena, stmt);
    print_comments_above(printer, left_over);
    if (keeps_declarations_to_itself(printer, stmt)) {
        stmt = build_scope(printer->arena, &stmt, 1);
    } else if (follows_label && (items.count == 0 || items.items[0]->kind == STMT_DECLARE)) {
        writer_line(&printer->writer);
        put(printer, ";");
    }
    print_stmt(printer, stmt);
}

/* A template's other instances keep the text that was there. */
static void print_for_instance(Printer *printer, const Stmt *stmt, Span place,
                               const SpanList *left_over, bool wants_braces)
{
    Writer *writer = &printer->writer;
    int outer = 0;
    if (wants_braces) {
        writer_line(writer);
        outer = print_open_brace(printer);
    }
    writer_line(writer);
    int begin = (int)writer->out->len;
    const int first_ink = ink(printer);
    put(printer, printer->details->is_before_cpp17 ? "if (" : "if constexpr (");
    const int test = ink(printer);
    put(printer, printer->routine->instance);
    writer_mark(writer, MARK_INSTANCE_TEST, test, NULL, NULL);
    put(printer, ") ");
    int scope = print_open_brace(printer);
    printer->is_in_instance = true;
    print_comments_above(printer, left_over);
    print_items(printer, stmt);
    printer->is_in_instance = false;
    print_close_brace(printer, scope);
    put(printer, " else ");
    if (printer->branches) {
        const Source *text =
            source_new(printer->arena, "", writer->out->str, (int)writer->out->len);
        VECTOR_PUSH(printer->arena, printer->branches,
                    (InstanceBranch){{text, begin, text->size},
                                     place,
                                     printer->routine->number,
                                     wants_braces,
                                     marks_since(writer->marks, first_ink)});
    }
    scope = print_open_brace(printer);
    writer_line(writer);
    writer_copy_moved(writer, place);
    print_close_brace(printer, scope);
    if (wants_braces)
        print_close_brace(printer, outer);
}

/* Whether some edit declares what the code after it needs, so that it cannot be put in braces. */
static bool has_open_edit(Printer *printer, const Stmt *shell)
{
    bool is_open = false;
    for (int i = 0, count = stmt_child_count(shell); i < count; i++) {
        const Stmt *child = stmt_child(shell, i);
        if (print_keeps_text(printer, child)) {
            is_open |= child->text == TEXT_SHELL && has_open_edit(printer, child);
        } else if (stmt_place(child).source && shell->kind == STMT_BLOCK &&
                   !(child->kind == STMT_BLOCK && child->as.block.is_scope)) {
            StmtList items = stmt_items(printer->arena, child);
            printer->scope = shell;
            for (int j = 0; j < items.count; j++)
                is_open |= items.items[j]->kind == STMT_LABEL ||
                           (items.items[j]->kind == STMT_DECLARE &&
                            !keeps_declarations_to_itself(printer, child));
        }
    }
    return is_open;
}

static bool rest_of_line_is_blank(Span place)
{
    const char *rest = place.source->text + place.end;
    rest += strspn(rest, " \t");
    return *rest == '\r' || *rest == '\n';
}

/* Prints a statement from the tree where the writer stands, in place of some text. */
static void print_edit(Printer *printer, const Stmt *parent, const Stmt *stmt, Span place)
{
    Writer *writer = &printer->writer;
    Comments *outer = printer->comments;
    int indent = writer->indent;
    printer->comments = comments_carry(printer->arena, printer->unit, stmt, place);
    SpanList left_over = comments_left_over(printer->comments);
    writer->indent = writer_indentation(writer);
    writer->is_fresh = true;
    if (parent)
        stmt = with_unused(printer, stmt, place);
    VECTOR_PUSH(printer->arena, &printer->regions, (Region){place, false});
    if (printer->routine->instance && !printer->is_in_instance) {
        print_for_instance(printer, stmt, place, &left_over, !parent || parent->kind != STMT_BLOCK);
    } else if (parent && parent->kind == STMT_BLOCK) {
        print_as_item(printer, stmt, &left_over);
    } else {
        int scope = namer_open(printer->namer);
        print_as_body(printer, parent, stmt, place, &left_over);
        namer_close(printer->namer, scope);
    }
    writer_finish(writer);
    if (writer->is_fresh && rest_of_line_is_blank(place) && parent) {
        /* Nothing was printed, so an empty line would be left. */
        gsize end = writer->out->len;
        while (end > 0 && (writer->out->str[end - 1] == ' ' || writer->out->str[end - 1] == '\t'))
            end--;
        if (end >= strlen(writer->newline) && writer->out->str[end - 1] == '\n')
            g_string_truncate(writer->out, end - strlen(writer->newline));
    } else if (writer->must_break && !rest_of_line_is_blank(place)) {
        writer_line(writer);
    }
    writer->is_fresh = writer->must_break = false;
    writer->indent = indent;
    printer->comments = outer;
    printer->regions.count--;
}

static void print_in_place(Printer *printer, const Stmt *stmt);

static bool holds_skipped_pragmas(const Printer *printer, Span place)
{
    for (int i = 0; i < printer->routine->skipped_pragmas.count && !printer->is_in_plain_build; i++)
        if (span_contains(place, printer->routine->skipped_pragmas.items[i]))
            return true;
    return false;
}

/* Starts a line that is indented as the one with this text was. */
static void restart_line(Writer *writer, Span place)
{
    writer_trim(writer);
    writer->indent = edit_indentation(place.source, place.begin) + writer->shift;
    writer_line(writer);
}

/* Prints the changed child for this build, and the text as it was for one that has its pragmas. */
static void print_by_build(Printer *printer, const Stmt *parent, const Stmt *child, Span whole)
{
    Writer *writer = &printer->writer;
    Span place = stmt_place(child);
    int indent = writer->indent;
    Span opening = printer->routine->enabling_if;
    if (whole.begin < place.begin &&
        holds_skipped_pragmas(printer, (Span){whole.source, whole.begin, place.begin})) {
        const Span *pragmas =
            g_hash_table_lookup(printer->details->pragmas, GINT_TO_POINTER(place.begin));
        opening = (Span){whole.source, whole.begin,
                         source_line_span(whole.source, span_last_line(*pragmas)).begin};
        whole = place;
    }
    writer_trim(writer);
    g_string_append_printf(writer->out, "%s%s", writer->newline,
                           span_text(printer->arena, opening));
    restart_line(writer, place);
    writer_copy(writer, whole);
    g_string_append_printf(writer->out, "%s#else", writer->newline);
    restart_line(writer, place);
    printer->is_in_plain_build = true;
    if (print_keeps_text(printer, child))
        print_in_place(printer, child);
    else
        print_edit(printer, parent, child, place);
    printer->is_in_plain_build = false;
    writer_trim(writer);
    g_string_append_printf(writer->out, "%s#endif", writer->newline);
    if (!rest_of_line_is_blank(place))
        writer_line(writer);
    writer->indent = indent;
}

/* Prints a child after the parent's text from `from` on. Returns where that text goes on. */
static int print_child(Printer *printer, const Stmt *parent, const Stmt *child, int from)
{
    Span place = stmt_place(child);
    bool is_kept = print_keeps_text(printer, child);
    const Span *pragmas =
        g_hash_table_lookup(printer->details->pragmas, GINT_TO_POINTER(place.begin));
    /* A directed statement brings its pragmas along, wherever in the replacement it now is. */
    bool has_pragmas = pragmas && pragmas->begin >= from;
    Span whole = has_pragmas ? span_join(*pragmas, place) : place;
    bool depends_on_build =
        child->text != TEXT_VERBATIM && holds_skipped_pragmas(printer, !is_kept      ? whole
                                                                       : has_pragmas ? *pragmas
                                                                                     : NOWHERE);
    if (!is_kept || depends_on_build)
        place = whole;
    writer_copy(&printer->writer, (Span){place.source, from, place.begin});
    if (!is_kept && has_pragmas) {
        int indent = printer->writer.indent;
        restart_line(&printer->writer, stmt_place(child));
        printer->writer.indent = indent;
    }
    if (depends_on_build)
        print_by_build(printer, parent, child, whole);
    else if (is_kept)
        print_in_place(printer, child);
    else
        print_edit(printer, parent, child, place);
    return place.end;
}

static void print_in_place(Printer *printer, const Stmt *stmt)
{
    int from = stmt->span.begin;
    if (stmt->text != TEXT_VERBATIM || mentions_renamed(printer, stmt) ||
        print_is_stale(printer, stmt->span, stmt->span)) {
        VECTOR_PUSH(printer->arena, &printer->regions, (Region){stmt->span, true});
        bool is_scope = stmt->kind != STMT_BLOCK || stmt->as.block.is_scope;
        const Stmt *outer = printer->scope;
        int scope = namer_open(printer->namer);
        if (is_scope)
            printer->scope = stmt;
        StmtList children = edit_children(printer->arena, stmt);
        for (int i = 0; i < children.count; i++)
            from = print_child(printer, stmt, children.items[i], from);
        if (is_scope)
            namer_close(printer->namer, scope);
        printer->scope = outer;
        printer->regions.count--;
    }
    writer_copy(&printer->writer, (Span){stmt->span.source, from, stmt->span.end});
}

void print_kept(Printer *printer, const Stmt *stmt)
{
    Writer *writer = &printer->writer;
    int shift = writer->shift;
    writer_line(writer);
    writer->shift = writer->indent - edit_indentation(stmt->span.source, stmt->span.begin);
    print_in_place(printer, stmt);
    writer->shift = shift;
}

void print_routine_body(Printer *printer, const Stmt *body, bool as_one_edit)
{
    if (!as_one_edit && print_keeps_text(printer, body) &&
        !(printer->routine->instance && has_open_edit(printer, body)))
        print_in_place(printer, body);
    else
        print_edit(printer, NULL, body, stmt_place(body));
}
