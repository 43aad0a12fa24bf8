/* The daemon's life: start, signals, systemd's notifications, stop. */
#include "daemon/serve.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <systemd/sd-daemon.h>

#include "daemon/map_folder.h"
#include "http/workers.h"
#include "support/clock.h"
#include "support/heap.h"
#include "support/limits.h"

typedef struct instance {
    job reload_maps;
    setup *settings;
    service service;
    server *http;
    workers *reloader; /* so that a long load holds up neither signals nor the watchdog */
    sigset_t signals;
    double watchdog_seconds; /* 0 if there is none */
} instance;

/* Blocked signals wait for sigtimedwait, also in a container's first process. */
static sigset_t block_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

static bool open_listener(const setup *settings, listener *l) {
    problem p;
    if (settings->inherited_socket >= 0 ? listener_adopt(l, settings->inherited_socket, &p)
                                        : listener_open(l, &settings->address, &p))
        return true;
    char address[ADDRESS_TEXT_SIZE];
    address_write(&settings->address, address);
    log_error("cannot listen on %s: %s", address, p.detail);
    return false;
}

static bool open_store(service *s, const options *o) {
    problem p;
    storage *stored = o->database   ? storage_open_postgres(o->database, &p)
                      : o->data_dir ? storage_open_sqlite(o->data_dir, &p)
                                    : NULL;
    if (stored || (!o->database && !o->data_dir))
        s->store = store_open(s->memory, stored, &p);
    if (!s->store)
        log_error("cannot use %s: %s",
                  o->database   ? "the database"
                  : o->data_dir ? o->data_dir
                                : "memory",
                  p.detail);
    return s->store != NULL;
}

static bool load_maps(instance *self) {
    const char *folder = self->settings->options->maps;
    problem p;
    if (!folder || map_folder_load(&self->service, folder, &p))
        return true;
    log_error("cannot list %s: %s", folder, p.detail);
    return false;
}

static void reload_maps(job *j) {
    instance *self = (instance *)j;
    if (self->service.stopping)
        return;
    load_maps(self);
    log_info("reloaded");
    sd_notify(false, "READY=1");
}

static void reload(instance *self) {
    sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%.0f", clock_seconds() * 1e6);
    problem p;
    if (!setup_read_tokens(self->settings, &p))
        log_error("the tokens stay as they were: %s", p.detail);
    if (!setup_read_certificate(self->settings, &p))
        log_error("the certificate stays as it was: %s", p.detail);
    /* If the queue is full, the reload that waits there will do. */
    workers_submit(self->reloader, &self->reload_maps);
}

/* Returns at a signal to stop, or at `deadline`. The watchdog is fed only while every loop turns.
 */
static void attend(instance *self, double deadline) {
    double interval = self->watchdog_seconds > 0 ? self->watchdog_seconds / 4 : INFINITY, left;
    while ((left = fmin(fmin(interval, HEAP_TIDY_SECONDS), deadline - clock_seconds())) > 0) {
        if (self->watchdog_seconds > 0 && server_is_alive(self->http, interval))
            sd_notify(false, "WATCHDOG=1");
        struct timespec wait = {(time_t)left, (long)(fmod(left, 1) * 1e9)};
        int received = sigtimedwait(&self->signals, NULL, &wait);
        if (received == SIGTERM || received == SIGINT)
            return;
        if (received == SIGHUP && !self->service.stopping)
            reload(self);
        heap_tidy(self->service.memory->used);
    }
}

static void announce(const instance *self, const listener *l) {
    const setup *s = self->settings;
    char address[ADDRESS_TEXT_SIZE];
    address_write(&l->bound, address);
    if (!s->access.tokens && !address_is_local(&l->bound))
        log_warning("there is no token: anyone who reaches %s may change maps", address);
    log_info("gridsweepd %s is listening on %s (%s%zu threads, %s, %zu MiB, %zu connections)",
             gs_version(), address, s->server.tls ? "TLS, " : "", s->server.threads,
             simd_names[s->simd], s->memory / MIB, s->server.most_connections);
    sd_notifyf(false, "READY=1\nSTATUS=Listening on %s", address);
}

/* Takes over `l`. */
static bool run(instance *self, listener *l) {
    self->reloader = workers_create((workers_config){"gs-reload", 1, 1, 0});
    if (!self->reloader) {
        listener_close(l);
        return false;
    }
    self->http = server_start(&self->service, l, &self->settings->server);
    bool started = self->http != NULL;
    if (started) {
        announce(self, l);
        attend(self, INFINITY);
        self->service.stopping = true;
        log_info("stopping");
        sd_notify(false, "STOPPING=1");
        attend(self, clock_seconds() + self->settings->options->stop_delay);
        server_stop(self->http);
    }
    workers_close(self->reloader);
    workers_destroy(self->reloader);
    return started;
}

bool serve(setup *settings) {
    heap_configure(settings->server.threads, settings->memory);
    budget memory;
    budget_init(&memory, settings->memory);
    uint64_t microseconds = 0;
    sd_watchdog_enabled(false, &microseconds);
    instance self = {
        .reload_maps.run = reload_maps,
        .settings = settings,
        .service = {.memory = &memory,
                    .simd = settings->simd,
                    .access = &settings->access,
                    .most_work = (uint64_t)settings->options->max_work * WORK_OF_A_MILLISECOND,
                    .most_in_flight = settings->in_flight},
        .signals = block_signals(),
        .watchdog_seconds = (double)microseconds / 1e6};

    /* The address is taken first, to fail early; callers queue there until the maps are in. */
    listener l;
    if (!open_listener(settings, &l))
        return false;
    bool served = false;
    if (!open_store(&self.service, settings->options) || !load_maps(&self))
        listener_close(&l);
    else if (!(served = run(&self, &l)))
        log_error("cannot start %zu threads", settings->server.threads);
    store_close(self.service.store);
    return served;
}
