/* Asks the C library to keep freed memory. Left alone it gives large blocks back to the kernel, so
 * a program that allocates its temporaries again in each step pays a page fault for each 4 KiB of
 * them, every time. Only the addresses of allocations change, on which no valid result depends. */
#include "lang/language.h"
#include "rewrite/rewrite.h"

#include <string.h>

static bool find_request(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_VARIABLE ? strcmp(expr->as.symbol->name, "mallopt") == 0
                                                  : expr->kind == EXPR_INTRINSIC &&
                                                        expr->as.intrinsic == INTRINSIC_KEEP_MEMORY;
    return true;
}

/* After a declaration, since old C lets no statement precede one. */
static const Stmt *with_request(Arena *arena, const Stmt *stmt)
{
    const Stmt *request = build_action(arena, INTRINSIC_KEEP_MEMORY, NULL, 0);
    const Stmt *items[] = {stmt, request, stmt};
    return build_sequence(arena, stmt->kind == STMT_DECLARE ? items : items + 1, 2);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Arena *arena = site->unit->arena;
    const Stmt *stmt = site->stmt, *body = site->routine->body;
    const bool is_body = stmt == body;
    if (is_body && strcmp(site->routine->symbol->name, "main") != 0)
        return pass_refuse(site, stmt->span, "not-applicable", "this is not the routine 'main'");
    if (!site->unit->language->calls_c_library)
        return pass_refuse(site, stmt->span, "not-expressible",
                           "this language cannot reach the C library's settings; run the program "
                           "with MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=1073741824 instead");
    bool is_set = false;
    for (int i = 0; i < site->unit->routines.count; i++)
        stmt_walk_exprs(site->unit->routines.items[i].body, find_request, &is_set);
    if (is_set)
        return pass_refuse(site, stmt->span, "nothing-to-do",
                           "the file sets the C library's options already, with 'mallopt'");
    const int first = is_body ? stmt_first_action(body) : 0;
    if (first < 0 || stmt->is_directed)
        return pass_refuse(site, stmt->span, "nothing-to-do",
                           "there is no plain statement to put the request before");
    return pass_accept(
        site,
        is_body ? stmt_with_child(arena, body, first, with_request(arena, stmt_child(body, first)))
                : with_request(arena, stmt),
        "kept up to 1 GiB of freed memory for reuse");
}

const Pass pass_keep_memory = {
    .name = "keep-memory",
    .summary = "make glibc keep freed memory for the next allocation",
    .reach = REACH_ROUTINE,
    .before = "int main(void) {\n    simulate();",
    .after = "int main(void) {\n    #ifdef M_TRIM_THRESHOLD\n    mallopt(M_MMAP_MAX, 0);\n"
             "    mallopt(M_TRIM_THRESHOLD, 1 << 30);\n    #endif\n    simulate();",
    .propose = propose,
};
