/* The keeper: a process between whet and each child, which times the child and ends it and all its
 * descendants. Being a process of its own, it does so even when whet is killed. */
#ifndef WHET_BASE_KEEPER_H
#define WHET_BASE_KEEPER_H

#include "base/process.h"

#include <spawn.h>
#include <stdnoreturn.h>

typedef struct {
    char *const *arguments, *const *environment;
    const posix_spawn_file_actions_t *actions;
    const Confinement *confinement; /* these two may be NULL */
    const FileWatch *watch;
    double timeout;
    int line; /* a socket to whet: its closing ends the child, and the report goes back on it */
} KeeperOrder;

typedef struct {
    ProcessEnd end;
    int status; /* errno if it was not started */
    double seconds;
    ProcessUsage usage;
} KeeperReport;

/* To be called in a fresh fork. */
noreturn void keeper_run(const KeeperOrder *order);

#endif
