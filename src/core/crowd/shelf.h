/* The source of an army that names none: it builds what is asked for, and keeps it for later steps.
 */
#ifndef GS_CORE_CROWD_SHELF_H
#define GS_CORE_CROWD_SHELF_H

#include <gridsweep/crowd.h>

typedef struct gs_shelved gs_shelved;

typedef struct gs_shelf {
    const gs_allocator *allocator;
    gs_meter *meter;   /* of the step in hand */
    gs_shelved *items; /* NULL until the first */
    size_t count, bytes;
    uint64_t uses;
} gs_shelf;

gs_crowd_source gs_shelf_source(gs_shelf *shelf, gs_meter *meter);

/* Lets the idlest items go until at most `bytes` are left. */
void gs_shelf_trim(gs_shelf *shelf, size_t bytes);

#endif
