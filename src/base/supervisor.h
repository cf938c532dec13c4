/* The supervisor: a process between whet and each child, which times the child and ends it and all
 * its descendants. Being a process of its own, it does so even when whet is killed. */
#ifndef WHET_BASE_SUPERVISOR_H
#define WHET_BASE_SUPERVISOR_H

#include "base/process.h"

#include <spawn.h>
#include <stdnoreturn.h>

typedef struct {
    char *const *arguments, *const *environment;
    const posix_spawn_file_actions_t *actions;
    const Confinement *confinement; /* these two may be NULL */
    const FileWatch *watch;
    double timeout;
    int channel; /* a socket to whet: its closing ends the child, and the report goes back on it */
} SupervisorOrder;

typedef struct {
    ProcessEnd end;
    int status; /* errno if it was not started */
    double seconds;
    ProcessUsage usage;
} SupervisorReport;

/* To be called in a fresh fork. */
noreturn void supervisor_run(const SupervisorOrder *order);

#endif
