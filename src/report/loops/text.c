/* A listing for people to read. */
#include "report/loops/words.h"

#include <string.h>

static void write_refusal(GString *out, const char *verdict, const Refusal *refusal, int loop_line)
{
    g_string_append_printf(out, "    %s: ", verdict);
    int line = span_line(refusal->span);
    if (line > 0 && line != loop_line)
        g_string_append_printf(out, "line %d: ", line);
    g_string_append_printf(out, "%s [%s]\n", refusal->message, refusal->code);
}

static void write_symbols(GString *out, const char *heading, const SymbolList *symbols)
{
    for (int i = 0; i < symbols->count; i++)
        g_string_append_printf(out, "%s%s", i == 0 ? heading : ", ", symbols->items[i]->name);
}

static bool is_informative(const Refusal *refusal, const Refusal *told)
{
    return refusal && (!told || strcmp(refusal->message, told->message) != 0);
}

static void write_interpreted(GString *out, const LoopFacts *loop)
{
    const InterpretedLoop *found = loop->interpreted;
    const int line = span_line(loop->site.stmt->span);
    g_string_append_printf(out, "serial%s%s\n", found->no_vectors ? "" : ", vectorizable",
                           found->no_compiling ? "" : ", compilable");
    if (found->no_vectors)
        write_refusal(out, "not vectorizable", found->no_vectors, line);
    if (is_informative(found->no_compiling, found->no_vectors))
        write_refusal(out, "not compilable", found->no_compiling, line);
    const StringList wastes = interpreted_loop_wastes(loop->site.unit->arena, found);
    for (int i = 0; i < wastes.count; i++)
        g_string_append_printf(out, "    %s\n", wastes.items[i]);
}

static void write_verdicts(GString *out, const LoopFacts *loop)
{
    const Parallelism *parallelism = &loop->parallelism;
    const Refusal *serial = parallelism->refusal;
    int line = span_line(loop->site.stmt->span);
    bool is_innermost = stmt_loop_depth(loop->site.stmt) == 1;
    g_string_append(out, serial ? "serial" : "parallel");
    g_string_append(out, loop->no_vectors ? "" : ", vectorizable");
    g_string_append(out, loop->no_tiles ? "" : ", tileable");
    write_symbols(out, "; private: ", &parallelism->privates);
    write_symbols(out, "; reduces: ", &parallelism->reductions);
    g_string_append_c(out, '\n');
    if (serial)
        write_refusal(out, "not parallel", serial, line);
    if (is_innermost && is_informative(loop->no_vectors, serial))
        write_refusal(out, "not vectorizable", loop->no_vectors, line);
    if (!is_innermost && is_informative(loop->no_tiles, serial))
        write_refusal(out, "not tileable", loop->no_tiles, line);
    if (is_informative(loop->dependences.refusal, serial))
        write_refusal(out, "dependences unknown", loop->dependences.refusal, line);
}

static void write_dependence(GString *out, const LoopFacts *loop, const Dependence *one)
{
    g_string_append_printf(out, "    %s%s dependence: %s (line %d) -> %s (line %d), %s\n",
                           one->is_exact ? "" : "possible ", words_kind(one),
                           words_access(loop, one, one->source_access),
                           words_access_line(one->source_stmt, one->source_access),
                           words_access(loop, one, one->sink_access),
                           words_access_line(one->sink_stmt, one->sink_access),
                           words_vectors(loop, one));
}

static void write_loop(GString *out, const LoopFacts *loop)
{
    const Site *site = &loop->site;
    Span span = site->stmt->span.source ? site->stmt->span : site->routine->span;
    const char *counter = words_counter(loop);
    g_string_append_printf(out, "%s:%d:%d: loop%s%s in %s, depth %d: ", span.source->path,
                           span_line(span), source_column(span.source, span.begin),
                           counter ? " over " : "", counter ? counter : "",
                           site->routine->symbol->name, loop->depth);
    (loop->interpreted ? write_interpreted : write_verdicts)(out, loop);
    StringList conditions = words_conditions(loop);
    for (int i = 0; i < conditions.count; i++)
        g_string_append_printf(out, "%s%s%s", i == 0 ? "    checked at run time: " : "",
                               conditions.items[i], i + 1 < conditions.count ? "; " : "\n");
    for (int i = 0; i < loop->dependences.list.count; i++)
        write_dependence(out, loop, &loop->dependences.list.items[i]);
    for (int i = 0; i < loop->remedies.count; i++)
        g_string_append_printf(out, "    to unblock it: %s\n",
                               words_remedy(loop, &loop->remedies.items[i]));
}

typedef struct {
    GString *out;
    int loops, parallel, vectorizable, tileable;
} Totals;

static void write_nest(const Listing *nest, void *data)
{
    Totals *totals = data;
    for (int i = 0; i < nest->count; i++) {
        const LoopFacts *loop = &nest->items[i];
        if (totals->loops++ > 0 && loop->depth == 1)
            g_string_append_c(totals->out, '\n');
        write_loop(totals->out, loop);
        totals->parallel += !loop->parallelism.refusal;
        totals->vectorizable += !loop->no_vectors;
        totals->tileable += !loop->no_tiles;
    }
}

int listing_write_text(const ListingScope *scope, GString *out)
{
    Totals totals = {.out = out};
    listing_each_nest(scope, write_nest, &totals);
    if (totals.loops == 0)
        g_string_append(out, "no loops\n");
    else
        g_string_append_printf(out, "\n%d loop%s: %d parallel, %d vectorizable, %d tileable\n",
                               totals.loops, totals.loops == 1 ? "" : "s", totals.parallel,
                               totals.vectorizable, totals.tileable);
    return totals.loops;
}
