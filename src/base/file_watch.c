/* The seccomp filter, and the thread that answers its notifications. */
#include "base/file_watch.h"

#include "base/file_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Since Linux 5.19: a signal does not cut short a call that the judge has taken up. */
enum { WAITS_KILLABLY = 1 << 5 };

struct FileWatch {
    FileJudge judge;
    VECTOR(struct sock_filter) filter;
    int line[2]; /* the child's listener comes in on it, and its closing ends the thread */
    GThread *thread;
};

/* A message that carries one descriptor. */
typedef struct {
    struct msghdr header;
    struct iovec part;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} Envelope;

static void envelope_prepare(Envelope *envelope)
{
    *envelope = (Envelope){.header = {.msg_iov = &envelope->part,
                                      .msg_iovlen = 1,
                                      .msg_control = envelope->control,
                                      .msg_controllen = sizeof envelope->control},
                           .part = {&envelope->byte, 1}};
}

static void emit(Arena *arena, FileWatch *watch, int code, uint32_t value, int if_true,
                 int if_false)
{
    VECTOR_PUSH(arena, &watch->filter,
                (struct sock_filter){(uint16_t)code, (uint8_t)if_true, (uint8_t)if_false, value});
}

/* Unless reads are wanted, an open is shown only if its flags can change a file. */
static void write_filter(Arena *arena, FileWatch *watch)
{
    const int load = BPF_LD | BPF_W | BPF_ABS, answer = BPF_RET | BPF_K;
    const int low_half = G_BYTE_ORDER == G_BIG_ENDIAN ? 4 : 0;
    emit(arena, watch, load, offsetof(struct seccomp_data, nr), 0, 0);
    for (const SystemCall *call = file_system_calls; call->path.folder || call->path.name; call++) {
        const bool tests_flags = call->open_flags && !watch->judge.sees_reads;
        emit(arena, watch, BPF_JMP | BPF_JEQ | BPF_K, call->number, 0, tests_flags ? 4 : 1);
        if (tests_flags) {
            emit(arena, watch, load,
                 offsetof(struct seccomp_data, args) + (8 * (call->open_flags - 1)) + low_half, 0,
                 0);
            emit(arena, watch, BPF_JMP | BPF_JSET | BPF_K, FILE_OPEN_WRITES, 1, 0);
            emit(arena, watch, answer, SECCOMP_RET_ALLOW, 0, 0);
        }
        emit(arena, watch, answer, SECCOMP_RET_USER_NOTIF, 0, 0);
    }
    emit(arena, watch, answer, SECCOMP_RET_ALLOW, 0, 0);
}

static void answer_one(const FileWatch *watch, int listener)
{
    struct seccomp_notif request = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0)
        return;
    Arena *arena = arena_new();
    FileCall call;
    const int verdict = file_call_decode(arena, &request, &call)
                            ? watch->judge.decide(arena, watch->judge.context, &call)
                            : FILE_CALL_GO_ON;
    arena_free(arena);
    struct seccomp_notif_resp response = {
        .id = request.id,
        .error = verdict > 0 ? -verdict : 0,
        .flags = verdict == FILE_CALL_GO_ON ? SECCOMP_USER_NOTIF_FLAG_CONTINUE : 0};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static void *answer_all(void *object)
{
    const FileWatch *watch = object;
    Envelope envelope;
    envelope_prepare(&envelope);
    if (recvmsg(watch->line[0], &envelope.header, MSG_CMSG_CLOEXEC) != 1 ||
        !CMSG_FIRSTHDR(&envelope.header))
        return NULL;
    int listener;
    memcpy(&listener, CMSG_DATA(CMSG_FIRSTHDR(&envelope.header)), sizeof listener);
    for (;;) {
        struct pollfd watched[] = {{listener, POLLIN, 0}, {watch->line[0], POLLIN, 0}};
        poll(watched, 2, -1);
        if (watched[0].revents & POLLIN)
            answer_one(watch, listener);
        else if (watched[0].revents || watched[1].revents)
            break;
    }
    close(listener);
    return NULL;
}

FileWatch *file_watch_start(Arena *arena, const FileJudge *judge)
{
    if (!judge->decide)
        return NULL;
    FileWatch *watch = ARENA_NEW(arena, FileWatch);
    *watch = (FileWatch){.judge = *judge, .line = {-1, -1}};
    write_filter(arena, watch);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, watch->line) == 0)
        watch->thread = g_thread_new("whet-watch", answer_all, watch);
    return watch;
}

/* SPEC_ALLOW, as older kernels would otherwise slow a filtered program's stores. */
int file_watch_enter(const FileWatch *watch)
{
    if (!watch->thread)
        return EMFILE;
    const struct sock_fprog program = {(unsigned short)watch->filter.count, watch->filter.items};
    const unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    int listener =
        (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | WAITS_KILLABLY, &program);
    if (listener < 0 && errno == EINVAL)
        listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
    if (listener < 0)
        return errno;
    Envelope envelope;
    envelope_prepare(&envelope);
    struct cmsghdr *control = (struct cmsghdr *)envelope.control;
    *control = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof listener), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(control), &listener, sizeof listener);
    const int error = sendmsg(watch->line[1], &envelope.header, MSG_NOSIGNAL) == 1 ? 0 : errno;
    close(listener);
    return error;
}

void file_watch_stop(FileWatch *watch)
{
    if (!watch || !watch->thread)
        return;
    shutdown(watch->line[1], SHUT_WR);
    g_thread_join(watch->thread);
    close(watch->line[0]);
    close(watch->line[1]);
}
