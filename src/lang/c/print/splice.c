/* Prints a changed macro call or opaque expression by editing its text.
 *
 * A piece of text may appear in the expansion several times. Editing it is right only if every
 * appearance has changed, and in the same way. */
#include "lang/c/print/printer.h"

#include <stdlib.h>

typedef struct {
    Printer *printer;
    Span text;
    SpliceList changed;
    SpanList unchanged;
} Comparison;

bool print_is_call(const Printer *printer, Span text)
{
    return text.source == printer->unit->source &&
           GPOINTER_TO_INT(g_hash_table_lookup(printer->details->inlined,
                                               GINT_TO_POINTER(text.end))) == text.begin;
}

static bool is_editable(const Comparison *comparison, const Expr *read)
{
    return read->is_verbatim && span_contains(comparison->text, read->span);
}

static bool note_unchanged(const Expr *expr, void *context)
{
    Comparison *comparison = context;
    if (is_editable(comparison, expr))
        VECTOR_PUSH(comparison->printer->arena, &comparison->unchanged, expr->span);
    return true;
}

/* Whether `now` differs from `read` in its operands at most. */
static bool has_same_root(const Expr *read, const Expr *now)
{
    if (read->kind != now->kind || read->operands.count != now->operands.count ||
        read->operands.count == 0 ||
        (read->kind == EXPR_MEMBER &&
         read->as.member.through_pointer != now->as.member.through_pointer) ||
        (read->type != now->type && !type_equal(read->type, now->type)))
        return false;
    Expr twin = *now;
    twin.operands = read->operands;
    return read->kind != EXPR_MACRO && read->kind != EXPR_OPAQUE && expr_equal(read, &twin);
}

static Binds least_under(const Expr *parent, int index)
{
    bool is_enclosed = parent->kind == EXPR_PAREN ||
                       (index > 0 && (parent->kind == EXPR_ELEMENT || parent->kind == EXPR_CALL));
    return is_enclosed ? BINDS_ASSIGN : BINDS_POSTFIX;
}

static bool compare(Comparison *comparison, const Expr *read, const Expr *now, Binds least)
{
    bool is_same_name = read->kind == EXPR_VARIABLE && now->kind == EXPR_VARIABLE &&
                        read->as.symbol == now->as.symbol && !is_editable(comparison, read);
    if ((read == now || is_same_name) && !print_mentions_renamed(comparison->printer, now)) {
        expr_walk(read, note_unchanged, comparison);
        return true;
    }
    if (is_editable(comparison, read)) {
        /* The object of a method is no argument. */
        if (print_is_call(comparison->printer, comparison->text) &&
            read->span.begin > comparison->text.begin && type_is_arithmetic(read->type))
            least = BINDS_ASSIGN;
        VECTOR_PUSH(comparison->printer->arena, &comparison->changed,
                    (Splice){read->span, now, least});
        return true;
    }
    /* Passes drop parentheses that the tree makes needless. */
    if (read->kind == EXPR_PAREN && now->kind != EXPR_PAREN)
        return compare(comparison, read->operands.items[0], now, BINDS_ASSIGN);
    if (!has_same_root(read, now))
        return false;
    for (int i = 0; i < read->operands.count; i++)
        if (!compare(comparison, read->operands.items[i], now->operands.items[i],
                     least_under(read, i)))
            return false;
    return true;
}

static int by_position(const void *a, const void *b)
{
    return ((const Splice *)a)->span.begin - ((const Splice *)b)->span.begin;
}

static bool overlap(Span a, Span b)
{
    return a.begin < b.end && b.begin < a.end;
}

static bool merge(const Comparison *comparison, SpliceList *splices)
{
    for (int i = 0; i < comparison->changed.count; i++) {
        const Splice *splice = &comparison->changed.items[i];
        for (int j = 0; j < comparison->unchanged.count; j++)
            if (overlap(splice->span, comparison->unchanged.items[j]))
                return false;
        Splice *last = splices->count ? &splices->items[splices->count - 1] : NULL;
        if (!last || !overlap(last->span, splice->span))
            VECTOR_PUSH(comparison->printer->arena, splices, *splice);
        else if (last->span.begin == splice->span.begin && last->span.end == splice->span.end &&
                 expr_equal(last->value, splice->value))
            last->least = MAX(last->least, splice->least);
        else
            return false;
    }
    return true;
}

bool print_find_splices(Printer *printer, Span text, const ExprList *read, const ExprList *now,
                        SpliceList *splices)
{
    Comparison comparison = {.printer = printer, .text = text};
    for (int i = 0; i < read->count; i++)
        if (!compare(&comparison, read->items[i], now->items[i], BINDS_POSTFIX))
            return false;
    if (comparison.changed.count > 1)
        qsort(comparison.changed.items, (size_t)comparison.changed.count, sizeof(Splice),
              by_position);
    return text.source && merge(&comparison, splices);
}

void print_spliced(Printer *printer, Span text, const SpliceList *splices)
{
    int from = text.begin;
    printer->depth += BINDS_POSTFIX;
    for (int i = 0; i < splices->count; i++) {
        const Splice *splice = &splices->items[i];
        writer_copy_moved(&printer->writer, (Span){text.source, from, splice->span.begin});
        print_expr(printer, splice->value, splice->least);
        from = splice->span.end;
    }
    printer->depth -= BINDS_POSTFIX;
    writer_copy_moved(&printer->writer, (Span){text.source, from, text.end});
}
