/* clang's route: timer samples of a build that differs only in its debug information. */
#include "profile/fdo/feedback.h"

#include "base/files.h"
#include "profile/fdo/llvm.h"
#include "profile/fdo/manifest.h"

#include <string.h>

/* A short program is trained again until it has given this many samples. */
enum { ENOUGH_SAMPLES = 20000, MOST_ROUNDS = 8 };

static StringList line_flags(const Feedback *feedback)
{
    StringList flags = {0};
    const StringList *own = &project_files(feedback->project)->items[0].options.flags;
    bool has_lines = false;
    for (int i = 0; i < own->count; i++)
        has_lines |= strcmp(own->items[i], "-g") == 0;
    if (!has_lines)
        VECTOR_PUSH(feedback->arena, &flags, "-gline-tables-only");
    VECTOR_PUSH(feedback->arena, &flags, "-fdebug-info-for-profiling");
    return flags;
}

static const char *collect(Feedback *feedback)
{
    StringList flags = line_flags(feedback);
    VECTOR_PUSH(feedback->arena, &flags, "-gno-split-dwarf");
    feedback->collecting = feedback_build(feedback->arena, feedback, &flags);
    const char *problem = NULL;
    for (int i = 0; i < MOST_ROUNDS && !problem && feedback->samples.count < ENOUGH_SAMPLES; i++)
        problem = feedback_train(feedback, feedback->collecting);
    if (!problem)
        problem = feedback_decode(feedback);
    for (int i = 0; i < feedback->routines.count; i++)
        VECTOR_PUSH(feedback->arena, &feedback->flows, &feedback->routines.items[i]->flow);
    return problem;
}

/* Lines are a lossy way to name blocks, so clang is asked to balance the flow once more. */
static const char *write_profile(Feedback *feedback, const char *folder, bool is_for_user,
                                 StringList *flags)
{
    (void)is_for_user;
    Arena *arena = feedback->arena;
    Repairs done = feedback->repairs;
    bool is_raw = !done.zero_count && !done.inconsistency && !done.misranking;
    GString *text = llvm_profile(arena, &feedback->routines, is_raw);
    if (text->len == 0)
        return "no sample could be traced to a line; the build must keep its debug information";
    feedback->written = (LedgerFiles){0};
    VECTOR_PUSH(arena, &feedback->written, (LedgerFile){SAMPLES_NAME, text->str, text->len});
    const char *path = path_join(arena, folder, SAMPLES_NAME);
    *flags = line_flags(feedback);
    VECTOR_PUSH(arena, flags, arena_printf(arena, "-fprofile-sample-use=%s", path));
    if (done.inconsistency) {
        VECTOR_PUSH(arena, flags, "-mllvm");
        VECTOR_PUSH(arena, flags, "-sample-profile-use-profi");
    }
    VECTOR_PUSH(arena, flags, "-Qunused-arguments");
    return NULL;
}

static const char *merge(const Feedback *feedback, const char *folder, const char *merged)
{
    Arena *arena = feedback->arena;
    const char *compiler = project_files(feedback->project)->items[0].options.compiler;
    Command command = process_command(arena, compiler, "-print-prog-name=llvm-profdata", NULL);
    char *tool = g_strchomp(arena_strdup(arena, process_run(arena, &command).output));
    command = process_command(arena, tool, "merge", "-o", merged, folder, NULL);
    ProcessResult result = process_run(arena, &command);
    return process_succeeded(&result) ? NULL : process_describe_failure(arena, &command, &result);
}

static const Build *build_with(const Feedback *feedback, const char *flag, const char *path)
{
    Arena *arena = feedback->arena;
    Command flags = process_command(arena, arena_printf(arena, "%s=%s", flag, path), NULL);
    return feedback_build(arena, feedback, &flags.arguments);
}

static const char *instrument(Feedback *feedback, const Build **counting, const Build **using)
{
    Arena *arena = feedback->arena;
    const char *folder = feedback_folder(arena, feedback);
    const char *merged = path_join(arena, feedback_folder(arena, feedback), "merged.profdata");
    *counting = build_with(feedback, "-fprofile-generate", folder);
    const char *problem = feedback_train(feedback, *counting);
    if (!problem)
        problem = merge(feedback, folder, merged);
    if (problem)
        return problem;
    *using = build_with(feedback, "-fprofile-use", merged);
    return (*using)->error;
}

const Route route_clang = {"clang", COLLECT_TIMER, collect, write_profile, instrument};
