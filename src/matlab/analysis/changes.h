/* What MATLAB code may change. */
#ifndef WHET_MATLAB_ANALYSIS_CHANGES_H
#define WHET_MATLAB_ANALYSIS_CHANGES_H

#include "lang/matlab/forms.h"

/* Each pointer is the first of its kind, or NULL. */
typedef struct {
    SymbolList written;
    const Expr *call;    /* of a function that may have effects */
    const Expr *opener;  /* may make or change any variable: eval, load, another script */
    const Expr *clearer; /* may remove any variable */
    const Stmt *jump;
} Changes;

Changes changes_of_stmt(const Unit *unit, const Stmt *stmt);
Changes changes_of_expr(const Unit *unit, const Expr *expr);

/* Of a statement without those inside it. */
Changes changes_of_header(const Unit *unit, const Stmt *stmt);

/* Whether the expression reads a variable that may be changed. */
bool changes_reach(const Changes *changes, const Expr *expr);

/* The variable that a target, or any chain of subscripts and fields, starts from; else NULL. */
const Symbol *changes_root(const Expr *expr);

#endif
