/* A stand-in for a hybrid processor, to preload. Processor 0 is a performance core. The others
 * answer ENOENT unless a hardware event names their unit, 10. Hardware events count time. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <sys/syscall.h>

long syscall(long number, ...)
{
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        a[i] = va_arg(list, long);
    va_end(list);
    struct perf_event_attr attr;
    if (number == SYS_perf_event_open && ((struct perf_event_attr *)a[0])->type == PERF_TYPE_HARDWARE) {
        attr = *(struct perf_event_attr *)a[0];
        if (((int)a[2] > 0) != (attr.config >> 32 == 10)) {
            errno = ENOENT;
            return -1;
        }
        attr.type = PERF_TYPE_SOFTWARE;
        attr.config = PERF_COUNT_SW_TASK_CLOCK;
        a[0] = (long)&attr;
    }
    return real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
