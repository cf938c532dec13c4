/* In place of libgomp: three threads that take turns, the last one first. Each runs until it ends,
 * has to wait, or has posted. That breaks every dependence that nothing waits for, where real
 * threads would do so by chance. */
#include <assert.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { SIZE = 3, STACK_BYTES = 1 << 19, MOST_ITERATIONS = 4096 };

typedef struct {
    ucontext_t context;
    bool is_done;
    int nesting;  /* regions inside the team's, which it runs alone */
    int barriers; /* how many it has reached */
    long next;    /* its next iteration of an ordered loop */
} Member;

static struct {
    void (*work)(void *); /* NULL outside a parallel region */
    void *data;
    ucontext_t leader;
    Member members[SIZE];
    int member;
    unsigned ordered;
    long iterations;
    long posted[MOST_ITERATIONS]; /* for each iteration, how many of its strips have */
} team;

static void run_member(void)
{
    team.work(team.data);
    team.members[team.member].is_done = true;
}

static void give_way(void)
{
    swapcontext(&team.members[team.member].context, &team.leader);
}

static bool is_in_team(void)
{
    return team.work && team.members[team.member].nesting == 0;
}

int omp_get_num_threads(void)
{
    return is_in_team() ? SIZE : 1;
}

int omp_get_thread_num(void)
{
    return is_in_team() ? team.member : 0;
}

/* NOLINTBEGIN(readability-identifier-naming): libgomp's names */

void GOMP_parallel(void (*work)(void *), void *data, unsigned threads, unsigned flags)
{
    static char stacks[SIZE][STACK_BYTES];
    /* A loop that asks for one thread only because it is small must be right on three too. */
    (void)threads;
    (void)flags;
    if (team.work) {
        team.members[team.member].nesting++;
        work(data);
        team.members[team.member].nesting--;
        return;
    }
    memset(&team, 0, sizeof team);
    team.work = work;
    team.data = data;
    for (int i = 0; i < SIZE; i++) {
        ucontext_t *context = &team.members[i].context;
        getcontext(context);
        context->uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK_BYTES};
        context->uc_link = &team.leader;
        makecontext(context, run_member, 0);
    }
    for (bool is_running = true; is_running;) {
        is_running = false;
        for (team.member = SIZE - 1; team.member >= 0; team.member--)
            if (!team.members[team.member].is_done) {
                swapcontext(&team.leader, &team.members[team.member].context);
                is_running = true;
            }
    }
    team.work = NULL;
}

void GOMP_barrier(void)
{
    if (!is_in_team())
        return;
    int reached = ++team.members[team.member].barriers;
    for (int i = 0; i < SIZE; i++)
        while (team.members[i].barriers < reached)
            give_way();
}

bool GOMP_single_start(void)
{
    return omp_get_thread_num() == omp_get_num_threads() - 1;
}

/* No thread gives way inside a critical section. */
void GOMP_critical_start(void)
{
}

void GOMP_critical_end(void)
{
}

bool GOMP_loop_static_next(long *first, long *end)
{
    *first = team.members[team.member].next;
    *end = *first + 1;
    team.members[team.member].next += omp_get_num_threads();
    return *first < team.iterations;
}

bool GOMP_loop_doacross_static_start(unsigned ordered, const long *counts, long chunk, long *first,
                                     long *end)
{
    if (ordered > 2 || chunk != 1 || counts[0] > MOST_ITERATIONS)
        abort();
    team.ordered = ordered;
    team.iterations = counts[0];
    team.members[team.member].next = omp_get_thread_num();
    return GOMP_loop_static_next(first, end);
}

void GOMP_doacross_post(const long *iteration)
{
    team.posted[iteration[0]] = team.ordered == 2 ? iteration[1] + 1 : 1;
    if (is_in_team())
        give_way();
}

void GOMP_doacross_wait(long iteration, ...)
{
    va_list rest;
    va_start(rest, iteration);
    const long strip = team.ordered == 2 ? va_arg(rest, long) : 0;
    va_end(rest);
    assert(iteration >= 0 && iteration < team.iterations);
    while (team.posted[iteration] <= strip)
        give_way();
}

void GOMP_loop_end_nowait(void)
{
}

/* NOLINTEND(readability-identifier-naming) */
