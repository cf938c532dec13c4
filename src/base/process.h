/* Child processes. Each runs in its own process group, which is gone when the call returns. */
#ifndef WHET_BASE_PROCESS_H
#define WHET_BASE_PROCESS_H

#include "base/arena.h"

typedef struct {
    StringList arguments;   /* the program, looked up on PATH, and its arguments; no shell */
    const char *directory;  /* NULL: ours */
    StringList environment; /* NAME=VALUE entries, on top of ours */
    const char *input;      /* a file for stdin; NULL: none */
    const char *output_file, *errors_file; /* NULL: captured */
    double timeout;                        /* seconds; 0: none */
} Command;

typedef enum {
    PROCESS_EXITED,
    PROCESS_KILLED, /* by the signal in status */
    PROCESS_TIMED_OUT,
    PROCESS_INTERRUPTED, /* the user pressed Ctrl-C */
    PROCESS_NOT_STARTED, /* errors says why */
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int status;
    double seconds, cpu_seconds;
    const char *output, *errors; /* never NULL */
} ProcessResult;

ProcessResult process_run(Arena *arena, const Command *command);

/* Whether it exited with status 0. */
bool process_succeeded(const ProcessResult *result);

/* The command as a user could type it into a shell. */
const char *process_describe(Arena *arena, const Command *command);

/* From now on SIGINT and SIGTERM end the running child and set a flag instead of ending whet. */
void process_catch_interrupts(void);
bool process_is_interrupted(void);

#endif
