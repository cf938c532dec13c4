/* The isl context, and the limits on its work. */
#include "model/budget.h"

#include "base/diag.h"

#include <isl/options.h>
#include <signal.h>
#include <time.h>

/* A few seconds of isl's work, and several times what tiling a factorization takes. */
enum { MOST_OPERATIONS = 6 * 1000 * 1000 };

/* isl counts a pivot as one operation, however large its tableau and its integers have grown. */
enum { MOST_SECONDS = 10 };

struct Analysis {
    isl_ctx *isl;
    double seconds; /* that each start allows */
    timer_t timer;  /* on this thread's processor time, so that a busy machine changes no answer */
};

/* isl_ctx_abort only sets a flag. */
static void abort_isl(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)context;
    if (info->si_code == SI_TIMER)
        isl_ctx_abort(info->si_value.sival_ptr);
}

static void release(void *context)
{
    const Analysis *analysis = context;
    timer_delete(analysis->timer);
    isl_ctx_free(analysis->isl);
}

Analysis *analysis_new(Arena *arena)
{
    Analysis *analysis = ARENA_NEW(arena, Analysis);
    analysis->isl = isl_ctx_alloc();
    analysis->seconds = MOST_SECONDS;
    isl_options_set_on_error(analysis->isl, ISL_ON_ERROR_CONTINUE);
    isl_options_set_ast_build_scale_strides(analysis->isl, 0);
    isl_ctx_set_max_operations(analysis->isl, MOST_OPERATIONS);
    const struct sigaction action = {.sa_sigaction = abort_isl,
                                     .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGVTALRM, &action, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL,
                             .sigev_signo = SIGVTALRM,
                             .sigev_value.sival_ptr = analysis->isl};
    const int status = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &analysis->timer);
    ASSERT(status == 0);
    return arena_defer(arena, analysis, release);
}

void budget_limit(Analysis *analysis, double seconds)
{
    analysis->seconds = MIN(seconds, MOST_SECONDS);
}

isl_ctx *budget_start(Analysis *analysis)
{
    const time_t whole = (time_t)analysis->seconds;
    const struct timespec allowed = {whole, (long)((analysis->seconds - (double)whole) * 1e9)};
    timer_settime(analysis->timer, 0, &(struct itimerspec){.it_value = allowed}, NULL);
    isl_ctx_resume(analysis->isl);
    isl_ctx_reset_error(analysis->isl);
    isl_ctx_reset_operations(analysis->isl);
    return analysis->isl;
}
