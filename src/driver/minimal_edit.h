/* Installing a replacement so that as much as possible stays the user's own text. */
#ifndef WHET_DRIVER_MINIMAL_EDIT_H
#define WHET_DRIVER_MINIMAL_EDIT_H

#include "il/unit.h"

/* As unit_replace, but where the replacement is a copy of the statement that differs only further
 * in, it replaces just those parts. *first is set to the first of the user's text that goes. */
Site minimal_edit_install(const Site *site, const Stmt *replacement, Span *first);

/* The user's text that changes when the site's statement is replaced as a whole. */
Span minimal_edit_span(const Site *site);

#endif
