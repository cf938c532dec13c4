/* Timing the variants in a switched build. The runtime deals a nest's calls into lots, the same in
 * every run, and each run is told which variant gets which lot. Calls may differ in size, so a
 * variant's time is held against what the original took for the same lots in a baseline run. The
 * original takes its turns too, which cancels what has changed in the machine since. */
#include "tune/switch/turns.h"

#include "project/compare.h"
#include "tune/replay/capture.h"
#include "tune/whole.h"

enum { LOTS = CAPTURE_MAX_CLASSES, MOST_RUNS = 2 * (SWITCH_MAX_VARIANTS + 1) };

/* In a program this short one interrupt can outlast a lot, so each run is repeated. */
enum { REPEATS = 3 };
static const double short_run = 0.25;

/* One nest of the build. */
typedef struct {
    TuneTarget *target;
    Contender original;
    bool times_original;
    Contender *holders[LOTS]; /* in the present run; NULL leaves a lot to the original, untimed */
    Tally tally;              /* of that run */
} Table;

typedef struct {
    Tuner *tuner;
    Arena *arena;
    const TurnsOrder *order;
    Version version;
    const Build *build;
    VECTOR(Table) tables;
} Session;

static const Tally *baseline_of(const Table *table)
{
    return &table->target->switched.baseline;
}

static bool has_failed(const Contender *contender)
{
    return contender->measurement.end != TRIAL_MEASURED;
}

/* Those of the set that play at the table, and the original if it is timed beside them. */
static Contenders players_at(Arena *arena, Table *table, const Contenders *set)
{
    Contenders players = {0};
    for (int i = 0; i < set->count; i++)
        if (set->items[i]->target == table->target && !has_failed(set->items[i]))
            VECTOR_PUSH(arena, &players, set->items[i]);
    if (players.count > 0 && table->times_original)
        VECTOR_PUSH(arena, &players, &table->original);
    return players;
}

/* The heaviest lot that is left goes to the player that has had least. */
static void deal(Arena *arena, Table *table, const Contenders *set)
{
    const Contenders players = players_at(arena, table, set);
    const CallClass *lots = baseline_of(table)->classes;
    double *dealt = ARENA_ARRAY(arena, double, players.count);
    for (int i = 0; i < players.count; i++)
        dealt[i] = players.items[i]->weight;
    for (int i = 0; i < LOTS; i++)
        table->holders[i] = NULL;
    for (int count = 0; count < LOTS && players.count > 0; count++) {
        int lot = -1, player = 0;
        for (int i = 0; i < LOTS; i++)
            if (!table->holders[i] && (lot < 0 || lots[i].seconds > lots[lot].seconds))
                lot = i;
        for (int i = 1; i < players.count; i++)
            player = dealt[i] < dealt[player] ? i : player;
        table->holders[lot] = players.items[player];
        dealt[player] += lots[lot].seconds;
    }
}

/* The targets' own build settings, and the variable that hands out the lots. */
static RecipeBuild options_of_run(Arena *arena, const Session *session)
{
    GString *text = g_string_append(arena_string(arena), CAPTURE_TURNS_VARIABLE "=");
    for (int i = 0; i < session->tables.count; i++) {
        const Table *table = &session->tables.items[i];
        g_string_append_printf(text, "%d,%" G_GINT64_FORMAT ",", table->target->nest,
                               table->target->switched.most_calls);
        for (int k = 0; k < LOTS; k++)
            g_string_append_c(text,
                              (char)('a' + (table->holders[k] ? table->holders[k]->number : 0)));
        g_string_append_c(text, ';');
    }
    RecipeBuild options = session->tables.items[0].target->original.build_options;
    options.environment.capacity = 0;
    VECTOR_PUSH(arena, &options.environment, text->str);
    return options;
}

static void keep_least(Tally *tally, const Tally *again)
{
    for (int i = 0; i < tally->class_count; i++)
        if (again->classes[i].calls == tally->classes[i].calls)
            tally->classes[i].seconds = fmin(tally->classes[i].seconds, again->classes[i].seconds);
}

/* Runs the program as dealt, and sets the tallies. Repeats give each lot its least time. */
static Outcome run_dealt(Arena *arena, Session *session, const RecipeBuild *options, double timeout)
{
    Tuner *tuner = session->tuner;
    const bool is_short = reference_seconds(project_reference(tuner->project)) < short_run;
    TimedRun run = {0};
    for (int repeat = 0; repeat < (is_short ? REPEATS : 1); repeat++) {
        run = capture_run(arena, tuner, session->build, options, 0, timeout);
        const bool has_succeeded = process_succeeded(&run.outcome.process);
        for (int i = 0; i < session->tables.count; i++) {
            Table *table = &session->tables.items[i];
            const Tally tally = capture_tally(arena, run.folder, table->target);
            if (repeat > 0 && has_succeeded)
                keep_least(&table->tally, &tally);
            else
                table->tally = tally;
        }
        if (!has_succeeded)
            break;
    }
    return run.outcome;
}

/* Returns whether every nest has a baseline. One that cannot have any is no longer switched. */
static bool take_baselines(Session *session)
{
    Arena *arena = session->arena;
    Outcome outcome = {0};
    bool has_run = false, has_all = true;
    for (int i = 0; i < session->tables.count; i++) {
        const Table *table = &session->tables.items[i];
        SwitchState *state = &table->target->switched;
        if (state->baseline.class_count > 0)
            continue;
        if (!has_run) {
            const RecipeBuild options = options_of_run(arena, session);
            outcome = run_dealt(arena, session, &options, 0);
            has_run = true;
        }
        if (process_is_interrupted())
            return false;
        if (outcome.process.end == PROCESS_EXITED && capture_tally_seconds(&table->tally) > 0)
            state->baseline = table->tally;
        state->run_seconds = outcome.process.seconds;
        state->is_on = state->baseline.class_count > 0;
        has_all &= state->is_on;
    }
    return has_all;
}

/* The results of what whet has proven are compared later, for the winners. */
static Measurement judge(const Session *session, const Contenders *set, const RecipeBuild *options,
                         const Outcome *outcome)
{
    Tuner *tuner = session->tuner;
    if (outcome->process.end != PROCESS_EXITED)
        return whole_failure(tuner, outcome);
    bool is_complete = false;
    for (int i = 0; i < session->tables.count; i++)
        is_complete |= session->tables.items[i].target->switched.most_calls == 0;
    bool is_in_doubt = !process_succeeded(&outcome->process);
    for (int i = 0; i < set->count; i++) {
        const Candidate *candidate = set->items[i]->candidate;
        is_in_doubt |=
            !candidate->is_verified && (candidate->is_unproven || tuner->context->may_reassociate);
    }
    return is_complete && is_in_doubt ? whole_verify(tuner, &session->version, options, outcome)
                                      : (Measurement){0};
}

/* Adds a sound run's times to the holders. Of another, sets the variant in which it ended. */
static void read_table(const Table *table, bool is_sound, Contender **suspect)
{
    const Tally *tally = &table->tally;
    for (int i = 0; i < tally->class_count; i++) {
        const CallClass *lot = &tally->classes[i], *before = &baseline_of(table)->classes[i];
        Contender *holder = table->holders[i];
        if (holder && is_sound && before->calls > 0) {
            holder->seconds += lot->seconds;
            holder->weight += before->seconds * (double)lot->calls / (double)before->calls;
            holder->fallen += before->seconds * (double)lot->state / (double)before->calls;
        } else if (holder && holder->number > 0 && (int64_t)lot->key > lot->calls) {
            *suspect = holder;
        }
    }
}

/* Returns how the run failed, or all zeroes. */
static Measurement run_set(Session *session, const Contenders *set, Contender **suspect)
{
    Arena *arena = arena_new();
    double seconds = 0;
    for (int i = 0; i < session->tables.count; i++) {
        deal(arena, &session->tables.items[i], set);
        seconds = fmax(seconds, session->tables.items[i].target->switched.run_seconds);
    }
    const RecipeBuild options = options_of_run(arena, session);
    const Outcome outcome = run_dealt(arena, session, &options, 3 + (3 * seconds));
    const Measurement verdict = judge(session, set, &options, &outcome);
    for (int i = 0; i < session->tables.count; i++)
        read_table(&session->tables.items[i], verdict.end == TRIAL_MEASURED, suspect);
    arena_free(arena);
    return verdict;
}

static bool awaits_first_trial(const Contender *contender)
{
    return contender->number == 1 && contender->weight == 0 &&
           contender->target->result->trials.count == 0;
}

/* Whether a player has had less than half of an even part of its nest's time, and may have more
 * after so many runs. */
static bool wants_run(Session *session, const Contenders *set, int runs)
{
    const bool is_late = session->order->most_rounds == 1 && tuner_now() > session->order->deadline;
    for (int i = 0; i < session->tables.count; i++) {
        Table *table = &session->tables.items[i];
        const Contenders players = players_at(session->arena, table, set);
        const double enough = runs < switch_most_runs(&table->target->switched)
                                  ? capture_tally_seconds(baseline_of(table)) / (2 * players.count)
                                  : DBL_MIN;
        for (int k = 0; k < players.count; k++)
            if (is_late ? awaits_first_trial(players.items[k]) : players.items[k]->weight < enough)
                return true;
    }
    return false;
}

/* The suspect and the others or, without one, two halves. */
static void split(Arena *arena, const Contenders *set, const Contender *suspect, Contenders *parts)
{
    for (int i = 0; i < set->count; i++) {
        const bool is_second = suspect ? set->items[i] != suspect : 2 * i >= set->count;
        VECTOR_PUSH(arena, &parts[is_second], set->items[i]);
    }
}

/* Only a variant that fails in a run without the others is blamed. That takes no new build. */
static void run_round(Session *session, const Contenders *set, bool must_run)
{
    for (int runs = 0; runs < MOST_RUNS && !process_is_interrupted(); runs++) {
        if (!(must_run && runs == 0) && !wants_run(session, set, runs))
            return;
        Contender *suspect = NULL;
        const Measurement verdict = run_set(session, set, &suspect);
        if (verdict.end == TRIAL_MEASURED || process_is_interrupted())
            continue;
        if (set->count == 1) {
            set->items[0]->measurement = verdict;
            return;
        }
        Contenders parts[2] = {0};
        split(session->arena, set, suspect, parts);
        run_round(session, &parts[0], false);
        run_round(session, &parts[1], false);
        return;
    }
}

static void score(Contender *contender, const Contender *original)
{
    if (has_failed(contender) || contender->weight == 0) {
        if (!has_failed(contender) && awaits_first_trial(contender))
            contender->measurement =
                measurement_failure(TRIAL_CRASHED, "the program did not reach the nest");
        return;
    }
    const double own = fmax(contender->seconds / contender->weight, DBL_MIN);
    const double drift = original->seconds > 0 ? original->seconds / original->weight : 0;
    const double seconds = contender->target->seconds;
    if (drift > 0)
        pairs_add(&contender->pairs, drift * seconds, own * seconds);
    contender->measurement.cost = drift > 0 ? own / drift : own;
    if (contender->fallen >= contender->weight) /* then a gain can only be noise */
        contender->measurement.cost = fmax(contender->measurement.cost, 1);
    contender->candidate->is_verified = true;
    contender->candidate->falls_back = 2 * contender->fallen > contender->weight;
    contender->seconds = contender->weight = contender->fallen = 0;
}

static void run_rounds(Session *session, const Contenders *all)
{
    const TurnsOrder *order = session->order;
    for (int round = 0; round < order->most_rounds; round++) {
        Contenders left = {0};
        for (int i = 0; i < all->count; i++)
            if (!has_failed(all->items[i]))
                VECTOR_PUSH(session->arena, &left, all->items[i]);
        if (left.count == 0 || (round >= order->least_rounds && tuner_now() > order->deadline))
            return;
        run_round(session, &left, true);
        for (int i = 0; i < session->tables.count && !process_is_interrupted(); i++) {
            Table *table = &session->tables.items[i];
            for (int k = 0; k < left.count; k++)
                if (left.items[k]->target == table->target)
                    score(left.items[k], &table->original);
            table->original.seconds = table->original.weight = 0;
        }
    }
}

/* With few calls the original's turn would cost a run, so a trial goes by the baseline alone. */
static void lay_tables(Session *session, const Contenders *contenders)
{
    const TuneTargets targets = switch_targets(session->arena, contenders);
    for (int i = 0; i < targets.count; i++) {
        TuneTarget *target = targets.items[i];
        Table table = {.target = target};
        table.times_original =
            session->order->most_rounds > 1 ||
            switch_timed_calls(target) > players_at(session->arena, &table, contenders).count;
        VECTOR_PUSH(session->arena, &session->tables, table);
    }
}

static void leave_alone(Candidate *candidate)
{
    whole_drop(candidate);
    candidate->runs_alone = true;
}

/* What does not build is halved, until the variants that are in the way stand alone. */
static void measure_parts(Tuner *tuner, Arena *arena, const Contenders *contenders,
                          const TurnsOrder *order)
{
    if (contenders->count == 1) {
        leave_alone(contenders->items[0]->candidate);
        return;
    }
    Contenders parts[2] = {0};
    split(arena, contenders, NULL, parts);
    for (int i = 0; i < 2; i++) {
        bool is_wanted = tuner_now() < order->deadline;
        for (int k = 0; k < parts[i].count; k++)
            is_wanted |= awaits_first_trial(parts[i].items[k]);
        if (is_wanted)
            turns_measure(tuner, &parts[i], order);
    }
}

static void measure_switched(Tuner *tuner, Arena *arena, const Contenders *contenders,
                             const TurnsOrder *order)
{
    Contenders left = {0};
    for (int i = 0; i < contenders->count; i++)
        if (contenders->items[i]->target->switched.is_on)
            VECTOR_PUSH(arena, &left, contenders->items[i]);
        else
            leave_alone(contenders->items[i]->candidate);
    turns_measure(tuner, &left, order);
}

/* The build may have compiled fewer files than the first one did. */
static void note_build(Tuner *tuner, const Contenders *contenders, double seconds)
{
    double bytes = 1;
    for (int i = 0; i < contenders->count; i++)
        bytes += switch_bytes(contenders->items[i]->target, contenders->items[i]->candidate);
    tuner->byte_seconds = fmax(seconds - tuner->build_seconds, seconds / 2) / bytes;
}

void turns_measure(Tuner *tuner, const Contenders *contenders, const TurnsOrder *order)
{
    if (contenders->count == 0 || process_is_interrupted())
        return;
    Arena *arena = arena_new();
    Session session = {.tuner = tuner, .arena = arena, .order = order};
    const double start = tuner_now();
    session.version = switch_version(arena, tuner, contenders);
    session.build = project_build_probed(arena, tuner->project, &session.version);
    if (!session.build->error)
        note_build(tuner, contenders, tuner_now() - start);
    lay_tables(&session, contenders);
    if (session.build->error && !process_is_interrupted())
        measure_parts(tuner, arena, contenders, order);
    else if (!session.build->error && take_baselines(&session))
        run_rounds(&session, contenders);
    else if (!process_is_interrupted())
        measure_switched(tuner, arena, contenders, order);
    arena_free(arena);
}
