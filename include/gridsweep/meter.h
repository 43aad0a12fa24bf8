/* Counting a query's work as it is done, and stopping it.
 *
 * Work is counted, not timed: the same call counts the same on every processor and vector path. One
 * unit is about a nanosecond on a current core. */
#ifndef GRIDSWEEP_METER_H
#define GRIDSWEEP_METER_H

#include "base.h"

/* For one thread at a time. It may serve any number of calls, whose work then adds up. */
typedef struct gs_meter {
    uint64_t work;   /* so far */
    uint64_t ask_at; /* `may_go_on` is asked whenever `work` has passed this */
    /* Returns whether to go on, and if so raises `ask_at`. NULL stops as soon as it is asked. */
    bool (*may_go_on)(struct gs_meter *meter);
    void *context; /* the caller's own */
    /* Once set, every call with this meter soon returns GS_ERROR_STOPPED, or the verdict
     * GS_INVALID. It leaks nothing, and what it has written so far means nothing. */
    bool stopped;
    const void *extension; /* NULL */
} gs_meter;

/* Counts work of the caller's own; false once the meter has stopped. `meter` may be NULL. */
static inline bool gs_meter_add(gs_meter *meter, uint64_t work) {
    if (!meter)
        return true;
    meter->work += work;
    if (meter->work > meter->ask_at && !meter->stopped)
        meter->stopped = !meter->may_go_on || !meter->may_go_on(meter);
    return !meter->stopped;
}

static inline bool gs_meter_has_stopped(const gs_meter *meter) {
    return meter && meter->stopped;
}

#endif
