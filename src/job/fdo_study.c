/* The study: subsamples an exact profile at several rates, and sees what that does to its accuracy
 * and to its benefit, raw and rectified. */
#include "job/fdo_steps.h"

#include <math.h>
#include <string.h>

static const double RATES[STUDY_RATES] = {1e-2, 1e-3, 1e-4, 1e-5, 1e-6};

/* A short budget should see the widest differences first. */
static const int TIMING_ORDER[STUDY_RATES] = {2, 4, 0, 3, 1};

enum { FEWEST_ROUNDS = 2, MOST_ROUNDS = 10 };

typedef struct {
    Feedback *feedback;
    const FdoOptions *options;
    Plain plain;
    CounterGroups groups;
    Flows exact;
    double deadline, build_seconds;
    Pairs pairs[STUDY_RATES][2]; /* of all seeds: raw, then rectified */
} Session;

/* Puts the profile into the feedback's flows; a rate of 1 is the exact one. */
static void make_profile(Session *session, double rate, int seed, bool is_rectified)
{
    Feedback *feedback = session->feedback;
    for (int i = 0; i < feedback->flows.count; i++)
        for (int j = 0; j < feedback->flows.items[i]->arcs.count; j++)
            feedback->flows.items[i]->arcs.items[j] = session->exact.items[i]->arcs.items[j];
    if (rate < 1)
        accuracy_subsample(&feedback->flows, rate, session->options->seed + (unsigned)seed);
    feedback->repairs = is_rectified ? session->options->repairs : (Repairs){0};
    if (is_rectified)
        rectify(&feedback->flows, &session->groups, feedback->repairs);
}

static void measure_side(Session *session, double rate, bool is_rectified, StudySide *side)
{
    double seeds = session->options->seeds;
    for (int seed = 0; seed < session->options->seeds && !process_is_interrupted(); seed++) {
        make_profile(session, rate, seed, is_rectified);
        Accuracy accuracy = accuracy_of(&session->feedback->flows, &session->exact);
        VECTOR_PUSH(session->feedback->arena, &side->seeds, (StudyPoint){.accuracy = accuracy});
        side->zero_count += accuracy.errors.zero_count / seeds;
        side->inconsistent += accuracy.errors.inconsistent / seeds;
        side->misranked += accuracy.errors.misranked / seeds;
        side->overlap = fmin(1, side->overlap + (accuracy.overlap / seeds));
        side->unweighted_overlap =
            fmin(1, side->unweighted_overlap + (accuracy.unweighted_overlap / seeds));
    }
}

/* How many rounds fit in the time that is left, after these builds and their checks. */
static int affordable_rounds(const Session *session, int builds)
{
    double run = session->plain.outcome.process.seconds;
    double left = session->deadline - fdo_now() - (builds * (session->build_seconds + run));
    double most = MIN(MOST_ROUNDS, FDO_KEPT_ROUNDS / session->options->seeds);
    double wanted = fmin(most, session->options->budget / (3 * (STUDY_RATES + 1) * run) / 2);
    return (int)fmin(fmax(wanted, FEWEST_ROUNDS), left / ((builds + 1) * run));
}

/* Builds and times the last `count` of the raw and the rectified profile. It leaves the runners
 * without pairs if there is no time for that. */
static const char *time_profiles(Session *session, double rate, int seed, Runner *runners,
                                 int count)
{
    Feedback *feedback = session->feedback;
    int rounds = affordable_rounds(session, count);
    if (rounds < FEWEST_ROUNDS)
        return NULL;
    Arena *arena = arena_new();
    const char *problem = NULL;
    for (int i = 0; i < count && !problem; i++) {
        double start = fdo_now();
        make_profile(session, rate, seed, i == count - 1);
        runners[i].build = feedback_apply(arena, feedback, &problem);
        session->build_seconds = fdo_now() - start;
        if (!problem)
            problem = fdo_check(feedback, &session->plain, runners[i].build);
    }
    for (int i = 0; i < rounds && !problem && (i < FEWEST_ROUNDS || fdo_now() < session->deadline);
         i++)
        problem = fdo_race(feedback, &session->plain, runners, count);
    arena_free(arena);
    return problem;
}

static void record_times(const Pairs *pairs, int seed, Pairs *all, StudySide *side)
{
    side->seeds.items[seed].speedup = pairs_speedup(pairs);
    for (int i = 0; i < pairs->count; i++)
        pairs_add(all, pairs->before[i], pairs->after[i]);
    side->speedup = pairs_speedup(all);
}

static const char *time_study(Session *session, FdoStudy *study)
{
    Runner exact = {0};
    session->deadline = fdo_now() + session->options->budget;
    const char *problem = time_profiles(session, 1, 0, &exact, 1);
    if (problem || exact.pairs.count == 0)
        return problem;
    study->exact = pairs_speedup(&exact.pairs);
    for (int step = 0; step < STUDY_RATES * session->options->seeds; step++) {
        int seed = step / STUDY_RATES, at = TIMING_ORDER[step % STUDY_RATES];
        Runner runners[2] = {0};
        problem = time_profiles(session, RATES[at], seed, runners, 2);
        if (problem || runners[0].pairs.count == 0)
            break;
        record_times(&runners[0].pairs, seed, &session->pairs[at][0], &study->rates[at].raw);
        record_times(&runners[1].pairs, seed, &session->pairs[at][1], &study->rates[at].rectified);
        study->timed += 2;
    }
    return problem;
}

/* Pearson's, over the points that were timed. */
static double correlation(const FdoStudy *study, bool is_weighted)
{
    double n = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (int i = 0; i < 2 * STUDY_RATES; i++) {
        const StudySide *side = i % 2 ? &study->rates[i / 2].rectified : &study->rates[i / 2].raw;
        for (int j = 0; j < side->seeds.count; j++) {
            const StudyPoint *point = &side->seeds.items[j];
            if (point->speedup.runs == 0)
                continue;
            double a = is_weighted ? point->accuracy.overlap : point->accuracy.unweighted_overlap;
            double b = point->speedup.ratio;
            n++, x += a, y += b, xx += a * a, yy += b * b, xy += a * b;
        }
    }
    double spread = ((n * xx) - (x * x)) * ((n * yy) - (y * y));
    return n > 2 && spread > 0 ? CLAMP(((n * xy) - (x * y)) / sqrt(spread), -1, 1) : NAN;
}

static void keep_exact(Session *session, FdoStudy *study)
{
    Arena *arena = session->feedback->arena;
    const Flows *flows = &session->feedback->flows;
    /* Threads race for the counters, so even these may not add up. */
    rectify(flows, &(CounterGroups){0}, (Repairs){.inconsistency = true});
    for (int i = 0; i < flows->count; i++) {
        Flow copy = flow_copy(arena, flows->items[i]);
        VECTOR_PUSH(arena, &session->exact, arena_copy(arena, &copy, sizeof copy));
        study->arcs += copy.arcs.count;
        for (int j = 0; j < copy.arcs.count; j++)
            study->counted += copy.arcs.items[j].is_counted ? (double)copy.arcs.items[j].count : 0;
    }
    study->routines = flows->count;
}

const char *fdo_study(Feedback *feedback, const FdoOptions *options, Diag *diag, FdoStudy *study)
{
    Session session = {.feedback = feedback, .options = options};
    *study = (FdoStudy){.seed = options->seed};
    double start = fdo_now();
    const char *problem = fdo_collect(feedback, options, diag, &session.plain, &session.groups);
    if (problem)
        return problem;
    session.build_seconds =
        fmax(0, fdo_now() - start - (2 * session.plain.outcome.process.seconds));
    keep_exact(&session, study);
    for (int i = 0; i < STUDY_RATES; i++) {
        study->rates[i].rate = RATES[i];
        measure_side(&session, RATES[i], false, &study->rates[i].raw);
        measure_side(&session, RATES[i], true, &study->rates[i].rectified);
    }
    if (process_is_interrupted())
        return "interrupted";
    if (options->budget > 0) {
        diag_remark(diag, NOWHERE, "timing, for up to %g s", options->budget);
        problem = time_study(&session, study);
    }
    study->correlation = correlation(study, true);
    study->unweighted_correlation = correlation(study, false);
    return process_is_interrupted() ? NULL : problem;
}
