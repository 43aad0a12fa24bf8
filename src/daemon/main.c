#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "daemon/machine.h"
#include "daemon/map_folder.h"
#include "daemon/options.h"
#include "http/server.h"
#include "support/limits.h"
#include "support/log.h"

enum {
    EXIT_USAGE = 2
};

/* Returns the signals that stop the daemon, blocked so that only sigwait sees them. */
static sigset_t prepare_process(void) {
    /* A closed socket or a file size limit is an error to handle, not a reason to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);

    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    return stops;
}

/* A tick's buffers should be reused, not mapped and faulted in again for each request. Memory that
 * one arena has freed is of no use to another, so there are few. */
static void tune_malloc(size_t threads) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 4 * MIB);
    mallopt(M_TRIM_THRESHOLD, 8 * MIB);
    mallopt(M_ARENA_MAX, (int)threads);
#else
    (void)threads;
#endif
}

static bool open_maps(service *s, const options *o) {
    problem p;
    storage *database = o->data_dir ? storage_open_sqlite(o->data_dir, &p) : NULL;
    if (database || !o->data_dir)
        s->store = store_open(s->memory, database, &p);
    if (!s->store) {
        log_error("cannot use %s: %s", o->data_dir ? o->data_dir : "memory", p.detail);
        return false;
    }
    if (o->maps && !map_folder_load(s, o->maps, &p)) {
        log_error("cannot list %s: %s", o->maps, p.detail);
        return false;
    }
    return true;
}

static bool serve(const options *o) {
    sigset_t stops = prepare_process();
    size_t threads = o->threads ? o->threads : machine_cores("");
    tune_malloc(threads);
    budget memory;
    budget_init(&memory, o->max_memory ? o->max_memory : machine_memory("") / 4 * 3);
    service s = {.memory = &memory, .simd = o->simd == GS_SIMD_AUTO ? gs_simd_best() : o->simd};
    if (!gs_simd_is_supported(s.simd)) {
        log_error("this processor has no %s; use --simd auto", simd_names[s.simd]);
        return false;
    }
    /* The address is taken first, to fail early; callers queue there until the maps are in. */
    listener l;
    problem p;
    if (!listener_open(&l, o->listen, &p)) {
        log_error("cannot listen on %s: %s", o->listen, p.detail);
        return false;
    }

    server *http = NULL;
    if (!open_maps(&s, o))
        listener_close(&l);
    else if ((http = server_start(&s, &l, threads)) == NULL)
        log_error("cannot start %zu threads", threads);
    if (http) {
        log_info("gridsweepd %s is listening on %s (%zu threads, %s, %zu MiB)", gs_version(),
                 l.address, threads, simd_names[s.simd], memory.limit / MIB);
        sigwait(&stops, &(int){0});
        log_info("stopping");
        server_stop(http);
    }
    store_close(s.store);
    return http != NULL;
}

static int run(const options *o) {
    switch (o->command) {
    case COMMAND_SERVE:
        return serve(o) ? EXIT_SUCCESS : EXIT_FAILURE;
    case COMMAND_HELP:
        options_print_help(stdout);
        break;
    case COMMAND_VERSION:
        printf("gridsweepd %s\n", gs_version());
        break;
    case COMMAND_PRINT_CONFIG:
        options_print_config(stdout);
        break;
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    options o;
    problem p;
    int status = EXIT_USAGE;
    if (options_load(&o, argc, argv, &p))
        status = run(&o);
    else
        log_error("%s", p.detail);
    options_free(&o);
    return status;
}
