// Templates, virtual calls, exceptions, threads and a fork.
#include "shapes.h"

#include <cstdio>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void *work(void *result)
{
    *static_cast<long *>(result) = measure(4000000) + clamped(7L, 5L);
    return nullptr;
}

int main()
{
    long results[3];
    pthread_t thread;
    pthread_create(&thread, nullptr, work, &results[0]);
    work(&results[1]);
    pthread_join(thread, nullptr);
    if (fork() == 0)
        return work(&results[2]) != nullptr;
    wait(nullptr);
    std::printf("%ld %ld\n", results[0], results[1]);
}
