/* A segment as the exact sequence of its events: its two ends and each crossing of a grid line.
 * Between two events the tiles around the moving point do not change.
 *
 * A time is a fraction of two integers below 2^32, so every product here fits 64 unsigned bits. */
#ifndef GS_CORE_LINE_H
#define GS_CORE_LINE_H

#include <stdlib.h>

#include "core/fixed.h"

typedef struct gs_line {
    gs_point from;
    int64_t dx, dy;
} gs_line;

typedef struct gs_time {
    uint64_t numerator, denominator;
} gs_time;

#define GS_TIME_START ((gs_time){0, 1})
#define GS_TIME_END ((gs_time){1, 1})

typedef struct gs_event {
    gs_time time;
    gs_point point;    /* rounded to the nearest step */
    gs_tile low, high; /* the tiles just up-left and down-right; they differ across a grid line */
} gs_event;

static inline gs_line gs_line_between(gs_point from, gs_point to) {
    return (gs_line){from, (int64_t)to.x - from.x, (int64_t)to.y - from.y};
}

static inline bool gs_time_before(gs_time a, gs_time b) {
    return a.numerator * b.denominator < b.numerator * a.denominator;
}

static inline bool gs_time_is_end(gs_time time) {
    return time.numerator == time.denominator;
}

/* When a coordinate reaches grid line `line`, clamped to the segment; the start if it stays put. */
static inline gs_time gs_time_at_line(int32_t from, int64_t delta, int32_t line) {
    int64_t travel = ((int64_t)line * GS_ONE - from) * gs_sign(delta), length = llabs(delta);
    if (travel <= 0)
        return GS_TIME_START;
    return travel < length ? (gs_time){(uint64_t)travel, (uint64_t)length} : GS_TIME_END;
}

/* When the segment first touches `rect`, supposing that it does. */
static inline gs_time gs_line_entry(const gs_line *line, gs_rect rect) {
    gs_time x = gs_time_at_line(line->from.x, line->dx, rect.x + (line->dx < 0) * rect.width);
    gs_time y = gs_time_at_line(line->from.y, line->dy, rect.y + (line->dy < 0) * rect.height);
    return gs_time_before(x, y) ? y : x;
}

static inline int32_t gs_axis_at(int32_t from, int64_t delta, gs_time time, int32_t *low,
                                 int32_t *high) {
    uint64_t product = (uint64_t)llabs(delta) * time.numerator;
    int64_t whole = (int64_t)(product / time.denominator);
    uint64_t rest = product % time.denominator;
    int64_t sign = delta >> 63 | 1, inexact = rest != 0;
    int64_t floor = from + sign * whole - (inexact & (delta < 0));
    *high = (int32_t)(floor >> GS_FRACTION_BITS);
    *low = (int32_t)((floor + inexact - 1) >> GS_FRACTION_BITS);
    return (int32_t)(from + sign * (whole + (2 * rest > time.denominator)));
}

static inline gs_event gs_line_at(const gs_line *line, gs_time time) {
    gs_event event = {.time = time};
    event.point.x = gs_axis_at(line->from.x, line->dx, time, &event.low.x, &event.high.x);
    event.point.y = gs_axis_at(line->from.y, line->dy, time, &event.low.y, &event.high.y);
    return event;
}

static inline gs_time gs_axis_next(int32_t from, int64_t delta, int32_t low, int32_t high) {
    return delta ? gs_time_at_line(from, delta, delta > 0 ? high + 1 : low) : GS_TIME_END;
}

/* The event after `event`, which is not the end. */
static inline gs_event gs_line_next(const gs_line *line, const gs_event *event) {
    gs_time x = gs_axis_next(line->from.x, line->dx, event->low.x, event->high.x);
    gs_time y = gs_axis_next(line->from.y, line->dy, event->low.y, event->high.y);
    return gs_line_at(line, gs_time_before(x, y) ? x : y);
}

#endif
