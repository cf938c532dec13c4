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
    long next; /* its next iteration of an ordered loop */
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

int omp_get_num_threads(void)
{
    return team.work ? SIZE : 1;
}

int omp_get_thread_num(void)
{
    return team.work ? team.member : 0;
}

/* NOLINTBEGIN(readability-identifier-naming): libgomp's names */

void GOMP_parallel(void (*work)(void *), void *data, unsigned threads, unsigned flags)
{
    static char stacks[SIZE][STACK_BYTES];
    /* A loop that asks for one thread only because it is small must be right on three too. */
    (void)threads;
    (void)flags;
    assert(!team.work);
    memset(&team, 0, sizeof team);
    team.work = work;
    team.data = data;
    for (int i = 0; i < SIZE; i++) {
        ucontext_t *context = &team.members[i].context;
        getcontext(context);
        context->uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK_BYTES};
        context->uc_link = &team.leader;
        makecontext(context, run_member, 0);
        team.members[i].next = i;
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

bool GOMP_loop_static_next(long *first, long *end)
{
    *first = team.members[team.member].next;
    *end = *first + 1;
    team.members[team.member].next += SIZE;
    return *first < team.iterations;
}

bool GOMP_loop_doacross_static_start(unsigned ordered, const long *counts, long chunk, long *first,
                                     long *end)
{
    if (ordered > 2 || chunk != 1 || counts[0] > MOST_ITERATIONS)
        abort();
    team.ordered = ordered;
    team.iterations = counts[0];
    return GOMP_loop_static_next(first, end);
}

void GOMP_doacross_post(const long *iteration)
{
    team.posted[iteration[0]] = team.ordered == 2 ? iteration[1] + 1 : 1;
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
