/* The values that sizes, flags and divisors usually have in a nest. */
#ifndef WHET_JOB_VALUES_H
#define WHET_JOB_VALUES_H

#include "job/survey.h"

/* The words that runtime/profile/trips.c keeps for a variable: how often it was reported, and for
 * each of its first few values that value and how often it had it. */
enum { VALUES_KEPT = 7, VALUE_WORDS = 2 + (2 * VALUES_KEPT) };

/* The integer and logical variables that the nest does not change, and that stand in its bounds,
 * conditions and divisors, or multiply in its subscripts. */
SymbolList values_of_interest(const Site *nest);

/* The statement that reports the variable's value to the words from `word` on. */
const Stmt *values_probe(const Unit *unit, const Symbol *variable, int word);

/* Sets the commonest value and its share from those words. */
void values_read(const int64_t *words, CommonValue *value);

#endif
