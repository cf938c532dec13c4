/* Self-contained HTML pages in one style, light and dark, with no scripts. page.css lists the
 * classes that a page can use. */
#ifndef WHET_REPORT_PAGE_H
#define WHET_REPORT_PAGE_H

#include "base/arena.h"

/* A page up to its heading, which is the title. */
GString *page_begin(Arena *arena, const char *title);
void page_end(GString *page);

/* As printf, but the arguments stay text: they are escaped, and need not be UTF-8. */
void page_printf(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A heading and a list; nothing if there are no items. */
void page_list(GString *page, const char *heading, const StringList *items);

/* A bar that fills this share of its cell. */
void page_bar(GString *page, double share);

#endif
