/* Preloaded, it pauses llvmpipe's threads while they hold a fence's lock, as a busy system may, and aborts
   if a lock is destroyed while it is held. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FIRST_FRAMES 100 /* signals that are left alone, since a new texture's first use is not covered */
#define EVERY 3
#define PAUSE_US 20000

int pthread_cond_broadcast(pthread_cond_t *condition) {
    static int (*real)(pthread_cond_t *), signals;
    char name[16] = "";
    if (!real) real = dlsym(RTLD_NEXT, "pthread_cond_broadcast");
    pthread_getname_np(pthread_self(), name, sizeof name);
    if (!strncmp(name, "llvmpipe", 8) && ++signals > FIRST_FRAMES && signals % EVERY == 0) {
        dprintf(STDERR_FILENO, "paused\n");
        usleep(PAUSE_US);
    }
    return real(condition);
}

int pthread_mutex_destroy(pthread_mutex_t *lock) {
    static int (*real)(pthread_mutex_t *);
    if (!real) real = dlsym(RTLD_NEXT, "pthread_mutex_destroy");
    if (lock->__data.__lock) {
        dprintf(STDERR_FILENO, "destroyed while held\n");
        abort();
    }
    return real(lock);
}
