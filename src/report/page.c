/* The frame and the style of every HTML page. */
#include "report/page.h"

#include "base/embedded.h"

static const EmbeddedFile style[] = {
#include "page_style.inc"
};

GString *page_begin(Arena *arena, const char *title)
{
    GString *page = arena_string(arena);
    page_printf(page,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>%s</title>\n",
                title);
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", style->text);
    page_printf(page, "<h1>%s</h1>\n", title);
    return page;
}

void page_end(GString *page)
{
    g_string_append(page, "</main>\n</body>\n</html>\n");
}

void page_printf(GString *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(markup, -1);
    g_string_append(page, valid);
}

void page_list(GString *page, const char *heading, const StringList *items)
{
    if (items->count == 0)
        return;
    page_printf(page, "<h3>%s</h3>\n<ul>\n", heading);
    for (int i = 0; i < items->count; i++)
        page_printf(page, "<li>%s</li>\n", items->items[i]);
    page_printf(page, "</ul>\n");
}

void page_bar(GString *page, double share)
{
    page_printf(page, "<span class=\"bar\"><span style=\"width:%.1f%%\"></span></span>",
                100 * CLAMP(share, 0, 1));
}
