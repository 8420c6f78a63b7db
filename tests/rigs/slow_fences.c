/* Preloaded, it pauses llvmpipe's threads while they hold a fence's lock, as a busy system may, and reports
   each lock that is destroyed while it is held. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WHILE_LOADING 40 /* signals that are left alone: a texture's mipmaps are built once, in one call */
#define EVERY 7
#define PAUSE_US 20000

int pthread_cond_broadcast(pthread_cond_t *condition) {
    static int (*real)(pthread_cond_t *), signals;
    char name[16] = "";
    if (!real) real = dlsym(RTLD_NEXT, "pthread_cond_broadcast");
    pthread_getname_np(pthread_self(), name, sizeof name);
    if (!strncmp(name, "llvmpipe", 8) && ++signals > WHILE_LOADING && signals % EVERY == 0) {
        dprintf(STDERR_FILENO, "paused\n");
        usleep(PAUSE_US);
    }
    return real(condition);
}

int pthread_mutex_destroy(pthread_mutex_t *lock) {
    static int (*real)(pthread_mutex_t *);
    if (!real) real = dlsym(RTLD_NEXT, "pthread_mutex_destroy");
    if (lock->__data.__lock) dprintf(STDERR_FILENO, "destroyed while held\n");
    return real(lock);
}
