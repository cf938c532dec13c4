/* The result store: every trial, in an SQLite file that several runs may share. */
#include "tune/store.h"

#include "base/files.h"
#include "base/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <math.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SCHEMA_VERSION = STORE_VERSION,
    APPLICATION_ID = 0x77686574,
    PATIENCE_MS = 30000,
    POLL_MS = 100,
    MAX_COLUMNS = 16
};

static const char schema[] =
    "CREATE TABLE studies (id INTEGER PRIMARY KEY, nest TEXT, file TEXT, family TEXT, source TEXT,"
    "  recipe TEXT, compiler TEXT, flags TEXT, machine TEXT, workload TEXT,"
    "  UNIQUE (nest, file, family, source, recipe, compiler, flags, machine, workload));"
    "CREATE TABLE trials (id INTEGER PRIMARY KEY, study INTEGER REFERENCES studies,"
    "  time TEXT DEFAULT CURRENT_TIMESTAMP, settings TEXT, parameters TEXT, digest TEXT,"
    "  outcome TEXT, cost REAL, seconds REAL, speedup REAL, detail TEXT,"
    "  is_finished INTEGER DEFAULT 0);"
    "CREATE INDEX trials_by_study ON trials (study);";

/* In the order of TrialEnd. */
static const char *const outcomes[] = {"measured", "refused",   "not-compiled",
                                       "crashed",  "timed-out", "differed"};

struct Store {
    Arena *arena;
    const char *path;
    sqlite3 *database;
    const char *problem;
};

/* SQLite calls a full quota, or a lack of inodes, an I/O error or a file that does not open. */
static const char *explain(const Store *store, int status)
{
    int error = 0;
    if (status == SQLITE_FULL)
        error = ENOSPC;
    else if (status == SQLITE_IOERR || status == SQLITE_CANTOPEN)
        error = sqlite3_system_errno(store->database);
    if (error == ENOSPC || error == EDQUOT)
        return disk_explain(store->arena, store->path, error);
    const char *full = error ? disk_problem(store->arena, store->path) : NULL;
    return full ? full : sqlite3_errmsg(store->database);
}

static bool check(Store *store, int status)
{
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE && !store->problem)
        store->problem = arena_printf(store->arena, "cannot use the store %s: %s", store->path,
                                      explain(store, status));
    return !store->problem;
}

static void execute(Store *store, const char *text)
{
    if (!store->problem)
        check(store, sqlite3_exec(store->database, text, NULL, NULL, NULL));
}

/* SQLite's calls all accept the NULL that this gives after a failure. */
static sqlite3_stmt *prepare(Store *store, const char *text)
{
    sqlite3_stmt *statement = NULL;
    if (!store->problem)
        check(store, sqlite3_prepare_v2(store->database, text, -1, &statement, NULL));
    return statement;
}

/* Whether there is another row. If not, the statement is released. */
static bool step(Store *store, sqlite3_stmt *statement)
{
    int status = statement ? sqlite3_step(statement) : SQLITE_DONE;
    if (check(store, status) && status == SQLITE_ROW)
        return true;
    sqlite3_finalize(statement);
    return false;
}

static int64_t single_integer(Store *store, sqlite3_stmt *statement)
{
    int64_t value = 0;
    while (step(store, statement))
        value = sqlite3_column_int64(statement, 0);
    return value;
}

static void close_store(void *database)
{
    sqlite3_close(database);
}

static void check_schema(Store *store, bool may_create)
{
    execute(store, may_create ? "BEGIN IMMEDIATE" : "BEGIN");
    int64_t owner = single_integer(store, prepare(store, "PRAGMA application_id"));
    int64_t version = single_integer(store, prepare(store, "PRAGMA user_version"));
    int64_t tables = single_integer(store, prepare(store, "SELECT count(*) FROM sqlite_master"));
    if (store->problem)
        return;
    if (may_create && tables == 0 && owner == 0 && version == 0) {
        execute(store, schema);
        execute(store,
                arena_printf(store->arena, "PRAGMA application_id=%d; PRAGMA user_version=%d",
                             APPLICATION_ID, SCHEMA_VERSION));
    } else if (owner != APPLICATION_ID) {
        store->problem = arena_printf(store->arena, "%s is not a store of whet's", store->path);
    } else if (version != SCHEMA_VERSION) {
        store->problem = arena_printf(store->arena,
                                      "the store %s has version %d, and this whet reads version %d",
                                      store->path, (int)version, SCHEMA_VERSION);
    }
    execute(store, "COMMIT");
}

/* Lustre without its flock option has no locks, nor has NFS without its lock daemon. */
static bool has_locks(const char *path, bool may_create)
{
    const int file =
        open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | (may_create ? O_CREAT : 0), 0644);
    if (file < 0)
        return true;
    const bool has = fcntl(file, F_SETLK, &(struct flock){.l_type = F_RDLCK, .l_len = 1}) == 0 ||
                     errno == EAGAIN || errno == EACCES;
    close(file);
    return has;
}

/* Without locks SQLite makes a folder for the length of a transaction, and kill -9 can leave that
 * behind. It is watched, as its time stamp comes from another machine's clock. */
static void break_stale_lock(const char *path)
{
    g_autofree char *lock = g_strconcat(path, ".lock", NULL);
    struct stat first, now;
    if (stat(lock, &first) != 0)
        return;
    for (int waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
        g_usleep(POLL_MS * G_TIME_SPAN_MILLISECOND);
        if (stat(lock, &now) != 0 || now.st_mtime != first.st_mtime)
            return;
    }
    rmdir(lock);
}

Store *store_open(Arena *arena, const char *path, bool may_create, const char **problem)
{
    Store *store = ARENA_NEW(arena, Store);
    *store = (Store){.arena = arena, .path = path};
    g_autofree char *full = g_canonicalize_filename(path, NULL);
    int mode = SQLITE_OPEN_READWRITE | (may_create ? SQLITE_OPEN_CREATE : 0);
    const char *locking = has_locks(full, may_create) ? NULL : "unix-dotfile";
    if (locking)
        break_stale_lock(full);
    if (check(store, sqlite3_open_v2(full, &store->database, mode, locking))) {
        sqlite3_busy_timeout(store->database, PATIENCE_MS);
        check_schema(store, may_create);
    }
    *problem = store->problem;
    if (store->problem) {
        sqlite3_close(store->database);
        return NULL;
    }
    arena_defer(arena, store->database, close_store);
    return store;
}

const char *store_check(Arena *arena, const char *path)
{
    struct stat status;
    const char *problem = path_check_writable(arena, path, false);
    if (problem || stat(path, &status) != 0 || status.st_size == 0)
        return problem;
    Arena *own = arena_new();
    if (!store_open(own, path, true, &problem))
        problem = arena_strdup(arena, problem);
    arena_free(own);
    return problem;
}

const char *store_problem(const Store *store)
{
    return store->problem;
}

static void bind_text(sqlite3_stmt *statement, int index, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    sqlite3_bind_text(statement, index, valid, -1, SQLITE_TRANSIENT); // NOLINT(*-int-to-ptr)
}

static sqlite3_stmt *with_study(Store *store, const char *text, const Study *study)
{
    const char *const columns[] = {study->nest,   study->file,    study->family,
                                   study->source, study->recipe,  study->compiler,
                                   study->flags,  study->machine, study->workload};
    sqlite3_stmt *statement = prepare(store, text);
    for (int i = 0; i < (int)G_N_ELEMENTS(columns); i++)
        bind_text(statement, i + 1, columns[i]);
    return statement;
}

int64_t store_study(Store *store, const Study *study)
{
    step(store,
         with_study(store, "INSERT OR IGNORE INTO studies VALUES (NULL,?,?,?,?,?,?,?,?,?)", study));
    return single_integer(
        store, with_study(store,
                          "SELECT id FROM studies WHERE (nest, file, family, source, recipe, "
                          "compiler, flags, machine, workload) = (?,?,?,?,?,?,?,?,?)",
                          study));
}

static sqlite3_stmt *with_number(Store *store, const char *text, int64_t study)
{
    sqlite3_stmt *statement = prepare(store, text);
    sqlite3_bind_int64(statement, 1, study);
    return statement;
}

/* [[name, kind, default, value, [values]], ...]. One that is not UTF-8 is left out. */
static char *write_parameters(const ParameterList *parameters)
{
    json_t *list = json_array();
    for (int i = 0; i < parameters->count; i++) {
        const Parameter *parameter = &parameters->items[i];
        json_t *values = json_array();
        for (int k = 0; k < parameter->values.count; k++)
            json_array_append_new(values, json_string(parameter->values.items[k]));
        json_array_append_new(list, json_pack("[sisso]", parameter->name, (int)parameter->kind,
                                              parameter->fallback, parameter->value, values));
    }
    char *text = json_dumps(list, JSON_COMPACT);
    json_decref(list);
    return text;
}

static ParameterList read_parameters(Arena *arena, const char *text)
{
    ParameterList parameters = {0};
    json_t *list = text ? json_loads(text, 0, NULL) : NULL;
    for (size_t i = 0; i < json_array_size(list); i++) {
        Parameter own = {0};
        json_t *values = NULL;
        int kind = 0;
        if (json_unpack(json_array_get(list, i), "[sisso]", &own.name, &kind, &own.fallback,
                        &own.value, &values) != 0)
            continue;
        own.kind = (ParameterKind)kind;
        own.name = arena_strdup(arena, own.name);
        own.fallback = arena_strdup(arena, own.fallback);
        own.value = arena_strdup(arena, own.value);
        for (size_t k = 0; json_is_string(json_array_get(values, k)); k++)
            VECTOR_PUSH(arena, &own.values,
                        arena_strdup(arena, json_string_value(json_array_get(values, k))));
        VECTOR_PUSH(arena, &parameters, own);
    }
    json_decref(list);
    return parameters;
}

void store_add(Store *store, int64_t study, const StoredTrial *stored)
{
    const Trial *trial = &stored->trial;
    g_autoptr(GString) settings = g_string_new(NULL);
    for (int i = 0; i < stored->parameters.count; i++)
        g_string_append_printf(settings, "%s%s=%s", i ? " " : "", stored->parameters.items[i].name,
                               stored->parameters.items[i].value);
    char *parameters = write_parameters(&stored->parameters);
    sqlite3_stmt *insert =
        with_number(store,
                    "INSERT INTO trials (study, settings, parameters, digest, outcome, detail, "
                    "cost, seconds, speedup) VALUES (?,?,?,?,?,?,?,?,?)",
                    study);
    const char *const texts[] = {settings->str, parameters, stored->digest, outcomes[trial->end],
                                 trial->detail};
    const double numbers[] = {stored->cost, trial->seconds, trial->speedup};
    int column = 2;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        bind_text(insert, column++, texts[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++, column++)
        if (numbers[i] > 0 && isfinite(numbers[i]))
            sqlite3_bind_double(insert, column, numbers[i]);
    step(store, insert);
    free(parameters);
}

static const char *column_text(const Store *store, sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? arena_strdup(store->arena, text) : NULL;
}

static StoredTrial read_trial(const Store *store, sqlite3_stmt *row)
{
    StoredTrial stored = {.parameters = read_parameters(store->arena, column_text(store, row, 0)),
                          .digest = column_text(store, row, 1),
                          .trial = {.end = TRIAL_REFUSED, .detail = column_text(store, row, 3)},
                          .cost = sqlite3_column_double(row, 4)};
    for (size_t i = 0; stored.digest && i < G_N_ELEMENTS(outcomes); i++)
        if (g_strcmp0((const char *)sqlite3_column_text(row, 2), outcomes[i]) == 0)
            stored.trial.end = (TrialEnd)i;
    if (!(stored.cost > 0))
        stored.cost = INFINITY;
    return stored;
}

StoredTrials store_trials(Store *store, int64_t study, bool are_finished)
{
    StoredTrials trials = {0};
    sqlite3_stmt *rows = with_number(store,
                                     "SELECT parameters, digest, outcome, detail, cost FROM trials "
                                     "WHERE study = ? AND is_finished = ? "
                                     "GROUP BY settings ORDER BY min(id)",
                                     study);
    sqlite3_bind_int(rows, 2, are_finished);
    while (step(store, rows))
        VECTOR_PUSH(store->arena, &trials, read_trial(store, rows));
    return trials;
}

void store_finish(Store *store, int64_t study)
{
    step(store, with_number(store, "UPDATE trials SET is_finished = 1 WHERE study = ?", study));
}

SettingsList store_winners(Store *store, int64_t study, int most)
{
    SettingsList winners = {0};
    sqlite3_stmt *rows = with_number(
        store,
        "SELECT parameters, min(cost) FROM trials JOIN studies ON studies.id = study "
        "WHERE family = (SELECT family FROM studies WHERE id = ?1) AND outcome = 'measured' "
        "AND cost < 1 AND (is_finished OR study != ?1) "
        "GROUP BY study ORDER BY study = ?1 DESC, study DESC LIMIT ?2",
        study);
    sqlite3_bind_int(rows, 2, most);
    while (step(store, rows)) {
        ParameterList parameters = read_parameters(store->arena, column_text(store, rows, 0));
        VECTOR_PUSH(store->arena, &winners, search_settings(store->arena, &parameters));
    }
    return winners;
}

void store_walk(Store *store, RowVisitor *visit, void *context)
{
    sqlite3_stmt *rows =
        prepare(store, "SELECT time, file, nest, settings, outcome, seconds, speedup, detail, "
                       "compiler, flags, machine, workload, source, recipe "
                       "FROM trials JOIN studies ON studies.id = study ORDER BY trials.id");
    const char *cells[MAX_COLUMNS] = {0};
    bool is_number[MAX_COLUMNS] = {0};
    int count = sqlite3_column_count(rows);
    for (int i = 0; i < count; i++)
        cells[i] = sqlite3_column_name(rows, i);
    if (rows)
        visit(cells, is_number, count, context);
    while (step(store, rows)) {
        for (int i = 0; i < count; i++) {
            is_number[i] = sqlite3_column_type(rows, i) == SQLITE_FLOAT;
            cells[i] = (const char *)sqlite3_column_text(rows, i);
        }
        visit(cells, is_number, count, context);
    }
}
