/* Child processes. A child and all that it starts are gone when the call returns, or when whet
 * dies, however it dies. */
#ifndef WHET_BASE_PROCESS_H
#define WHET_BASE_PROCESS_H

#include "base/confine.h"

typedef struct {
    StringList arguments;   /* the program, looked up on PATH, and its arguments; no shell */
    const char *directory;  /* NULL: ours */
    StringList environment; /* NAME=VALUE entries, on top of ours */
    const char *input;      /* a file for stdin; NULL: none */
    const char *output_file, *errors_file; /* NULL: captured */
    const Confinement *confinement;        /* NULL: none */
    double timeout;                        /* seconds; 0: none */
    bool merges_errors;                    /* stderr goes where stdout goes */
    bool ignores_interrupt;                /* runs even after Ctrl-C: for saving results */
} Command;

typedef enum {
    PROCESS_EXITED,
    PROCESS_KILLED, /* by the signal in status */
    PROCESS_TIMED_OUT,
    PROCESS_INTERRUPTED, /* the user pressed Ctrl-C */
    PROCESS_NOT_STARTED, /* errors says why */
} ProcessEnd;

/* What a process and its descendants cost. */
typedef struct {
    double user_seconds, kernel_seconds;
    double
        faulted_bytes; /* of the pages that the kernel had to hand out; a huge one counts small */
    double peak_bytes; /* of the largest process */
} ProcessUsage;

typedef struct {
    ProcessEnd end;
    int status;
    double seconds;
    ProcessUsage usage;
    const char *output, *errors;     /* never NULL */
    size_t output_size, errors_size; /* they may hold NULs */
} ProcessResult;

/* Of a longer stream the start and the end are kept, around a line with the checksum of the rest.
 */
enum { PROCESS_KEPT_START = 64 << 20, PROCESS_KEPT_END = 1 << 20 };

/* A command from its words, which end with NULL. */
Command process_command(Arena *arena, const char *program, ...) G_GNUC_NULL_TERMINATED;

/* Threads may call it at the same time, each with its own arena. */
ProcessResult process_run(Arena *arena, const Command *command);

/* Whether it exited with status 0. */
bool process_succeeded(const ProcessResult *result);

/* The command as a user could type it into a shell. */
const char *process_describe(Arena *arena, const Command *command);

/* How it ended: "exited with status 2", "was killed by a signal (Segmentation fault)". */
const char *process_describe_end(Arena *arena, const ProcessResult *result);

/* For a message: how it ended, the command, and the end of what it printed. */
const char *process_describe_failure(Arena *arena, const Command *command,
                                     const ProcessResult *result);

/* From now on SIGINT and SIGTERM end the running child and set a flag instead of ending whet. While
 * it is set no child starts, and another signal, a second or more later, does end whet. SIGHUP
 * and SIGPIPE, unless they are ignored, set the flag permanently: nobody is left to report to. */
void process_catch_interrupts(void);
bool process_is_interrupted(void);

/* Lets children run again, so that a job can finish what it has. */
void process_clear_interrupt(void);

/* Ends whet by the SIGHUP or SIGPIPE that was caught, if any. Call it after cleaning up. */
void process_obey_hangup(void);

#endif
