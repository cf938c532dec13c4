/* A pass with checked arguments, and lists of them as users write them:
 *
 *     interchange, tile(size=32:32:256, routine=product)   # a comment
 *     unroll factor=4 line=12
 */
#ifndef WHET_DRIVER_ARGUMENTS_H
#define WHET_DRIVER_ARGUMENTS_H

#include "base/diag.h"
#include "driver/filter.h"
#include "driver/table.h"

typedef struct {
    const Pass *pass;
    PassArgs args;
    PassFilter filter;
} PassCall;

typedef VECTOR(PassCall) PassCalls;

/* The filters as parameters, which every pass takes; ends at the first without a name. */
extern const PassParameter pass_filter_parameters[];

/* A call with every argument at its default. */
PassCall pass_call_new(Arena *arena, const Pass *pass);

/* Sets an argument or a filter from its text. Returns what is wrong with it, or NULL. */
const char *pass_call_set(Arena *arena, PassCall *call, const char *name, const char *text);

/* The call as a pass list has it, without its routine, and with its lines moved by `shift`. */
const char *pass_call_describe(Arena *arena, const PassCall *call, int shift);

/* What a parameter takes: "a whole number from 2 to 64". */
const char *pass_parameter_range(Arena *arena, const PassParameter *parameter);

/* Reads on, off, true, false, yes, no, 1 or 0. */
bool pass_parse_switch(const char *text, bool *is_on);

/* Appends the calls in a text. Returns false after reporting the first mistake. */
bool pass_calls_parse(Arena *arena, const Source *text, const PassList *known, PassCalls *calls,
                      Diag *diag);

#endif
