/* Prints a template of which several instances were rewritten. Each rewrite only puts
 * `if constexpr (instance) { new code } else` before some of the user's text, so those of all
 * instances can be laid over one copy of it. */
#include "lang/c/print/printer.h"

#include "lang/edit.h"

#include <stdlib.h>

static bool crosses(Span a, Span b)
{
    return a.begin < b.end && b.begin < a.end && !span_contains(a, b) && !span_contains(b, a);
}

bool print_branches_cross(const InstanceBranches *branches, int first_new)
{
    for (int i = 0; i < first_new; i++)
        for (int j = first_new; j < branches->count; j++)
            if (crosses(branches->items[i].place, branches->items[j].place))
                return true;
    return false;
}

static int outer_first(const void *left, const void *right)
{
    const InstanceBranch *a = left, *b = right;
    if (a->place.begin != b->place.begin)
        return a->place.begin - b->place.begin;
    return a->place.end != b->place.end ? b->place.end - a->place.end : a->instance - b->instance;
}

typedef struct {
    Printer *printer;
    const InstanceBranch *next, *end;
} Overlay;

static void print_text(Overlay *overlay, Span text);

/* The branches for one place, and then the user's text. */
static void print_chain(Overlay *overlay)
{
    Printer *printer = overlay->printer;
    Writer *writer = &printer->writer;
    Span place = overlay->next->place;
    bool wants_braces = overlay->next->wants_braces;
    int indent = writer->indent, shift = writer->shift, outer = 0;
    writer->indent = writer_indentation(writer);
    if (wants_braces) {
        outer = print_open_brace(printer);
        writer_line(writer);
    }
    for (; overlay->next < overlay->end && span_contains(overlay->next->place, place);
         overlay->next++) {
        marks_add_at(writer->marks, &overlay->next->marks, ink(printer));
        writer_copy_moved(writer, overlay->next->text);
    }
    int scope = print_open_brace(printer);
    writer_line(writer);
    writer->shift = writer->indent - edit_indentation(place.source, place.begin);
    print_text(overlay, place);
    print_close_brace(printer, scope);
    if (wants_braces)
        print_close_brace(printer, outer);
    writer->indent = indent;
    writer->shift = shift;
}

static void print_text(Overlay *overlay, Span text)
{
    while (overlay->next < overlay->end && span_contains(text, overlay->next->place)) {
        Span place = overlay->next->place;
        writer_copy(&overlay->printer->writer, (Span){text.source, text.begin, place.begin});
        print_chain(overlay);
        text.begin = place.end;
    }
    writer_copy(&overlay->printer->writer, text);
}

void print_branches(Printer *printer, Span body, InstanceBranches *branches)
{
    if (branches->count > 1)
        qsort(branches->items, (size_t)branches->count, sizeof(InstanceBranch), outer_first);
    print_text(&(Overlay){printer, branches->items, branches->items + branches->count}, body);
}
