/* Telling the user what passes did. */
#include "driver/log.h"

#include "il/build.h"
#include "il/rewritten.h"

#include <string.h>

void pass_log_refusal(Arena *arena, PassLog *log, const char *pass, const Refusal *refusal)
{
    for (int i = 0; i < log->events.count; i++) {
        const PassEvent *old = &log->events.items[i];
        if (old->refusal && old->span.source == refusal->span.source &&
            old->span.begin == refusal->span.begin && strcmp(old->pass, pass) == 0 &&
            strcmp(old->message, refusal->message) == 0)
            return;
    }
    VECTOR_PUSH(arena, &log->events,
                (PassEvent){pass, refusal->span, refusal->message, .refusal = refusal});
}

void pass_log_print(const PassLog *log, int first, Diag *diag)
{
    for (int i = first; i < log->events.count; i++) {
        const PassEvent *event = &log->events.items[i];
        diag_remark(diag, event->span, "%s: %s [%s]", event->pass, event->message,
                    event->refusal ? event->refusal->code : "applied");
    }
}

typedef struct {
    const PassLog *log;
    bool *is_told; /* for each event */
} Notes;

static bool overlap(Span a, Span b)
{
    return a.source && a.source == b.source && a.begin < b.end && b.begin < a.end;
}

/* NULL if nothing is left to say about the text. */
static const char *summary_for(Arena *arena, const Notes *notes, Span text)
{
    GString *note = arena_string(arena);
    GHashTable *said = arena_string_table(arena);
    for (int i = 0; i < notes->log->events.count; i++) {
        const PassEvent *event = &notes->log->events.items[i];
        if (event->refusal || notes->is_told[i] || !overlap(event->replaced, text))
            continue;
        notes->is_told[i] = true;
        if (g_hash_table_add(said, (void *)event->message))
            g_string_append_printf(note, "%s%s", note->len ? "; " : "", event->message);
    }
    return note->len ? note->str : NULL;
}

const char *pass_log_summary(Arena *arena, const PassLog *log, Span text)
{
    return summary_for(arena, &(Notes){log, ARENA_ARRAY(arena, bool, log->events.count)}, text);
}

const char *pass_log_steps(Arena *arena, const PassLog *log, Span text)
{
    GString *steps = arena_string(arena);
    const PassCall *last = NULL;
    for (int i = 0; i < log->events.count; i++) {
        const PassEvent *event = &log->events.items[i];
        if (event->refusal || !overlap(event->replaced, text) || event->call == last)
            continue;
        if (!pass_find(event->pass))
            return NULL;
        last = event->call;
        g_string_append_printf(steps, "%s%s", steps->len ? ", " : "",
                               pass_call_describe(arena, last, 1 - span_line(text)));
    }
    return steps->len ? steps->str : NULL;
}

static Site add_note(const Notes *notes, const Site *site)
{
    Arena *arena = site->unit->arena;
    const Stmt *stmt = site->stmt;
    const char *note = summary_for(arena, notes, stmt->covers.source ? stmt->covers : stmt->span);
    if (!note)
        return *site;
    Stmt *noted = stmt->text == TEXT_GENERATED && !stmt->note ? stmt_copy(arena, stmt)
                                                              : build_sequence(arena, &stmt, 1);
    noted->note = arena_printf(arena, REWRITTEN_MARK "%s", note);
    return unit_replace(site, noted);
}

static Site annotate(const Notes *notes, Site site)
{
    const Stmt *stmt = site.stmt;
    if (stmt->text == TEXT_VERBATIM)
        return site;
    bool is_nest = stmt->text == TEXT_GENERATED || stmt_is_loop(stmt);
    if (is_nest && !stmt->is_directed && site.path.count > 1)
        return add_note(notes, &site);
    for (int i = 0; i < stmt_child_count(site.stmt); i++) {
        Site child = annotate(notes, site_child(&site, i));
        site = site_above(&child, 1);
    }
    return site;
}

void pass_log_annotate(const PassLog *log, const Site *site)
{
    Notes notes = {log, ARENA_ARRAY(site->unit->arena, bool, log->events.count)};
    annotate(&notes, *site);
}

void pass_log_annotate_unit(const PassLog *log, Unit *unit)
{
    for (int i = 0; i < unit->routines.count; i++) {
        Site body = site_of_routine(unit, &unit->routines.items[i]);
        pass_log_annotate(log, &body);
    }
}
