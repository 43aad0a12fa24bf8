/* What a point meets at one event of its segment, and how that is reported. */
#ifndef GS_CORE_CONTACT_H
#define GS_CORE_CONTACT_H

#include "core/sweep/line.h"
#include "core/sweep/view.h"

typedef struct gs_contact {
    gs_event event;
    gs_quarters around; /* the blocking tiles at the event */
    gs_quarters
        solid; /* those with a solid point at the event or straight after; 0 if it is free */
    bool starts_inside;
} gs_contact;

gs_contact gs_contact_at(const gs_view *view, const gs_line *line, const gs_event *event);

/* The tile that one quarter of an event lies in. */
static inline gs_tile gs_quarter_tile(const gs_event *event, gs_quarters quarter) {
    return (gs_tile){quarter & GS_LEFT_HALF ? event->low.x : event->high.x,
                     quarter & GS_TOP_HALF ? event->low.y : event->high.y};
}

/* Picks one of `candidates`, which is not empty, by the tie rule of gs_hit.tile. */
gs_quarters gs_contact_pick(const gs_view *view, const gs_line *line, const gs_event *event,
                            gs_quarters candidates);

/* Describes the contact as one with `tile`, on the surface of a wall that fills `wall`. */
void gs_contact_describe(const gs_view *view, const gs_line *line, const gs_contact *contact,
                         gs_quarters wall, gs_tile tile, gs_hit *hit);

/* The common contact, without looking round: the segment goes from an open tile into `tile` through
 * its left or right face (`upright`) or else its top or bottom, and not at a vertex. False, with
 * `hit` untouched, if the segment does not start before that face. */
bool gs_contact_describe_face(const gs_view *view, const gs_line *line, gs_tile tile, bool upright,
                              gs_hit *hit);

/* Whether the segment is solid at `time`, which is an event, or straight after it. If so, and `hit`
 * is not NULL, describes that as the first contact. */
bool gs_contact_test(const gs_view *view, const gs_line *line, gs_time time, gs_hit *hit);

#endif
