/* The result store: every trial, in an SQLite file that several runs may share. */
#ifndef WHET_TUNE_STORE_H
#define WHET_TUNE_STORE_H

#include "tune/tune.h"

typedef struct Store Store;

/* What a set of trials has in common. Trials compare only within one study. */
typedef struct {
    const char *nest, *file;
    const char *family; /* studies of the same code, on any machine and at any size, share this */
    const char *source, *recipe; /* digests */
    const char *compiler, *flags, *machine, *workload;
} Study;

typedef struct {
    ParameterList parameters;
    const char *digest; /* of the variant's text; NULL if there was none */
    Trial trial;        /* without its settings, which are the parameters' values */
    double cost;        /* as the search was told */
} StoredTrial;

typedef VECTOR(StoredTrial) StoredTrials;
typedef VECTOR(Settings) SettingsList;

/* The store is closed with the arena, which also holds all that is read from it. Returns NULL, with
 * the cause in *problem, if the file is not a store of this version or cannot be opened. */
Store *store_open(Arena *arena, const char *path, bool may_create, const char **problem);

/* Before a job starts: whether a store could be used there. It makes none. Returns a problem. */
const char *store_check(Arena *arena, const char *path);

/* The first failure since it was opened, or NULL. After one, nothing more is read or written. */
const char *store_problem(const Store *store);

/* Returns the study's number, which is new if need be. */
int64_t store_study(Store *store, const Study *study);

/* The trial is on disk when this returns. */
void store_add(Store *store, int64_t study, const StoredTrial *stored);

/* The study's trials in order, one for each setting: those of its finished searches, or those of
 * one that was cut off or is still going on. */
StoredTrials store_trials(Store *store, int64_t study, bool are_finished);

/* Ends the search, so that the next one measures everything again. */
void store_finish(Store *store, int64_t study);

/* The fastest settings of each finished search in the study's family, its own study's first. */
SettingsList store_winners(Store *store, int64_t study, int most);

/* Calls `visit` with the column names, and then with each trial's row. A cell may be NULL. */
typedef void RowVisitor(const char *const *cells, const bool *is_number, int count, void *context);
void store_walk(Store *store, RowVisitor *visit, void *context);

#endif
