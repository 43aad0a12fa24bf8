/* One step of a crowd, stage by stage:
 *
 * 1. walls.c      pushes units out of walls, and lists the walls near each;
 * 2. aim.c        finds where each unit wants to go, asking plan.c when its plan is used up;
 * 3. pairs.c      lists the units that are near each other, which cells.c has sorted;
 * 4. rest.c       lets those rest that have come as near as their group allows;
 * 5. steer.c      turns the others aside, and detour.c takes them round those that stand firm;
 * 6. press.c      shares out what overlap would remain, by mass;
 * 7. walls.c      makes each move with the exact geometry of gs_move.
 *
 * Stages 3 to 6 only propose. Whatever they propose, the last keeps every unit out of the walls. */
#ifndef GS_CORE_CROWD_H
#define GS_CORE_CROWD_H

#include <gridsweep/crowd.h>
#include <gridsweep/teams.h>

#include "core/body/body.h"
#include "core/crowd/shelf.h"
#include "core/crowd/state.h"
#include "core/crowd/xy.h"
#include "core/path/destination.h"

#define GS_NO_GROUP (-1)
#define GS_MAX_FENCES 4
#define GS_CLOSE 4.0F     /* to a goal, in radii */
#define GS_TOUCHING 0.15F /* a gap of this many radii */

/* What is found out about a unit in one round. */
typedef struct gs_round {
    gs_xy heading; /* of length 1, or 0 unless it walks */
    float stride;  /* how far it wants to go */
    float
        remaining; /* in a straight line, until it is in range of its goal; INFINITY if not known */
    gs_xy swerve;  /* in strides */
    uint32_t barred; /* bit n: a unit that will not give way is n notches from its heading */
    gs_xy retreat;   /* away from those that it yields to */
    float overlap;   /* the deepest with another at rest */
    float circuit;   /* the length of a walk round its goal */
    float range;
    gs_point landing;
    uint16_t goal;    /* of its order's */
    bool walks;       /* it has a goal and is not at rest */
    bool lands;       /* its stride ends exactly on `landing` */
    bool finishes;    /* and there it has arrived */
    bool is_walled;   /* a wall may be within its reach */
    bool needs_range; /* to have arrived it should be in range, not just with its group */
    bool seeks_spot;  /* its group gathers in a disc */
    bool is_melee;    /* it is to stand close by a building */
    bool meets_mate, meets_resting_mate, nears_walking_mate;
    bool waits_behind_mate;  /* one at rest is between it and its goal */
    bool is_kept_off;        /* by one that is at rest, or as near to a goal of its own */
    bool is_spot_taken;      /* by one that stands firm */
    bool meets_waiter;       /* a mate at rest out of range */
    bool may_detour;         /* it is near one that stands firm, or one that goes round such */
    uint8_t holders;         /* mates near it that are at rest in range */
    bool meets_right_turner; /* it turns left, into one that turns right */
    bool is_outranked;       /* it is deadlocked with one that has the right of way */
} gs_round;

typedef struct gs_unit {
    gs_point at;
    float radius, speed;
    float give; /* the inverse of its mass; 0 if it cannot be pushed */
    int32_t
        group; /* its order, or a later number that those with one `to` share; else GS_NO_GROUP */
    gs_round round;
    gs_unit_state state;
    uint8_t view;  /* which of the step's movers sees its walls */
    bool is_stuck; /* it fits nowhere */
    uint8_t fence_count;
    uint32_t first_fence;
    int32_t half_width, half_height;
} gs_unit;

typedef struct gs_order {
    gs_goals goals; /* with every obstacle looked up, as a team's view lacks some */
    float range;
    uint32_t first_shape;
    int32_t group; /* the first order that is just like it */
} gs_order;

/* A line that a unit's centre must not pass: shift · normal >= -gap. */
typedef struct gs_fence {
    gs_xy normal; /* away from the wall */
    float gap;
    uint32_t unit;
} gs_fence;

typedef struct gs_pair {
    uint32_t a, b;
    gs_xy normal; /* from a to b */
    float gap;    /* negative if they overlap */
    float slack;  /* the overlap at which they are held back */
    float share;  /* a's part in giving way; b has the rest. Negative if neither gives. */
} gs_pair;

typedef struct gs_group {
    float area, resting_area; /* the sums of squared radii */
} gs_group;

/* How full it is round one goal. */
typedef struct gs_siege {
    float held;       /* the sum of the widths of those at rest in range */
    float open_share; /* of the tiles round it; 0 until that is needed */
} gs_siege;

/* Scratch memory that grows and is kept from step to step. */
typedef struct gs_buffer {
    void *memory;
    size_t size;
} gs_buffer;

typedef enum gs_buffer_use {
    GS_BUFFER_UNITS,
    GS_BUFFER_SHIFTS,
    GS_BUFFER_GROUPS,
    GS_BUFFER_FENCES,
    GS_BUFFER_PAIRS,
    GS_BUFFER_KEYS,
    GS_BUFFER_SORTED,
    GS_BUFFER_MOVERS,
    GS_BUFFER_ORDERS,
    GS_BUFFER_GOALS,
    GS_BUFFER_SHAPES,
    GS_BUFFER_SIEGES,
    GS_BUFFER_SIZES,
    GS_BUFFER_COUNT
} gs_buffer_use;

struct gs_crowd {
    gs_allocator allocator;
    gs_buffer buffers[GS_BUFFER_COUNT];
    gs_shelf shelf;
};

typedef struct gs_step {
    gs_crowd *crowd;
    const gs_map *map;
    const gs_army *army;
    gs_crowd_source source;
    gs_filter filter;
    gs_status status; /* once it is not GS_OK, every stage returns soon */
    gs_xy scale;      /* from steps on each axis to those of a gs_xy */
    gs_xy inverse_scale;
    double steps_per_unit; /* from world units to those of a gs_xy */

    uint32_t count;
    gs_unit *units;
    gs_xy *shifts; /* how each unit is to move */
    gs_order *orders;
    gs_area *shapes;  /* of all orders' goals */
    gs_siege *sieges; /* one for each shape */
    uint32_t shape_count;
    gs_group *groups;
    uint32_t group_count;
    gs_fence *fences;
    uint32_t fence_count;
    gs_pair *pairs;
    uint32_t pair_count;
    gs_mover *movers; /* the first sees the map itself, the others a team's view */
    uint8_t mover_count;
    int teams[GS_MAX_TEAMS + 1]; /* of each mover; -1 for the first */
    bool has_pushed;             /* some unit was pushed, or pressed on a mate */
} gs_step;

/* Counts work; false once the step has failed or been stopped. */
static inline bool gs_step_spend(gs_step *step, uint64_t work) {
    if (!gs_meter_add(step->filter.meter, work) && step->status == GS_OK)
        step->status = GS_ERROR_STOPPED;
    return step->status == GS_OK;
}

/* Takes on the status of a call; false once the step has failed. */
static inline bool gs_step_take(gs_step *step, gs_status status) {
    if (step->status == GS_OK)
        step->status = status;
    return step->status == GS_OK;
}

/* For a loop over many items: counts a batch of them now and then. */
static inline bool gs_step_goes_on(gs_step *step, uint32_t index, uint32_t count,
                                   uint32_t work_each) {
    enum {
        BATCH = 256
    };
    if (index >= count)
        return false;
    return index % BATCH ||
           gs_step_spend(step,
                         (uint64_t)work_each * (count - index < BATCH ? count - index : BATCH));
}

/* At least `size` bytes, of which the first `kept` are as they were; NULL, with the step's status
 * set, if out of memory. */
void *gs_step_reserve(gs_step *step, gs_buffer_use use, size_t size, size_t kept);

static inline gs_xy gs_step_offset(const gs_step *step, gs_point from, gs_point to) {
    return (gs_xy){(float)((int64_t)to.x - from.x) * step->scale.x,
                   (float)((int64_t)to.y - from.y) * step->scale.y};
}

/* Adds half a step away from zero and cuts off, which needs no call. */
static inline int32_t gs_add_rounded(int32_t at, float steps) {
    int64_t whole = (int64_t)(steps + copysignf(0.5F, steps));
    return (int32_t)gs_clamp64(at + whole, -GS_MAX_STEPS, GS_MAX_STEPS);
}

static inline gs_point gs_step_shifted(const gs_step *step, gs_point from, gs_xy shift) {
    return (gs_point){gs_add_rounded(from.x, shift.x * step->inverse_scale.x),
                      gs_add_rounded(from.y, shift.y * step->inverse_scale.y)};
}

static inline gs_body gs_unit_body(const gs_unit *unit) {
    return (gs_body){GS_SHAPE_CIRCLE, unit->half_width, unit->half_height, {0}};
}

/* Valid until the next call. */
static inline const gs_mover *gs_step_mover(gs_step *step, const gs_unit *unit) {
    gs_mover *mover = &step->movers[unit->view];
    mover->body = gs_unit_body(unit);
    return mover;
}

/* Scatters numbers, for choices that must differ between units and yet repeat. */
static inline uint32_t gs_scatter(uint32_t value) {
    value = (value ^ value >> 16) * 0x9e3779b1U;
    value = (value ^ value >> 15) * 0x85ebca77U;
    return value ^ value >> 16;
}

typedef struct gs_keyed {
    uint64_t key;
    uint32_t index;
} gs_keyed;

/* Sorts by keys of `bits` bits, keeping the order of equals. `items` has room for twice `count`;
 * returns the half that holds the result. */
gs_keyed *gs_step_sort(gs_step *step, gs_keyed *items, uint32_t count, int bits);

/* Checks the army, and fills in the step's units, groups and movers. */
void gs_step_muster(gs_step *step, gs_army_fault *fault);
/* Releases the teams' views. */
void gs_step_dismiss(gs_step *step);

void gs_step_find_walls(gs_step *step);
void gs_step_aim(gs_step *step);
void gs_step_find_pairs(gs_step *step);
void gs_step_gather(gs_step *step);
void gs_step_steer(gs_step *step);
void gs_step_press(gs_step *step);
void gs_step_move(gs_step *step);

/* Gives each of these units a new plan. `planners` is as for gs_step_sort, without keys. */
void gs_step_plan(gs_step *step, gs_keyed *planners, uint32_t count);
/* Finds how far a unit is from one of its order's goals, and what kind of goal that is. */
void gs_unit_measure(const gs_step *step, gs_unit *unit, uint16_t goal);
/* Each makes that the unit's plan. At `end` it has arrived at the goal last measured. */
void gs_unit_go_straight(const gs_step *step, gs_unit *unit, gs_point end);
void gs_unit_go_by(const gs_step *step, gs_unit *unit, gs_point waypoint);

/* Each tells a unit that walks of one in the direction `toward`: that will not give way, or that is
 * itself on a detour. */
void gs_unit_meet_firm(gs_unit *unit, gs_xy toward, float gap);
void gs_unit_meet_turner(gs_unit *unit, const gs_unit *other, gs_xy toward);
/* Once it has met them all: sets its detour, and returns the direction of that. */
gs_xy gs_unit_detour(const gs_step *step, gs_unit *unit);

/* Makes a unit that is at rest set out afresh. An attacker looks only nearby for a new place. */
static inline void gs_unit_wake(gs_unit *unit) {
    if (unit->state.phase == GS_PHASE_RESTING)
        unit->state = (gs_unit_state){.impatience = unit->round.is_melee ? GS_SECOND_TRY : 0};
}

/* About how far from its goal a unit came to rest. */
float gs_unit_resting_distance(const gs_unit *unit);
/* Stops a unit where it is, as arrived. */
void gs_unit_rest(gs_unit *unit);
/* Whether a unit at rest has been pushed, or its goal moved, so far that it must set out again. */
bool gs_unit_is_displaced(const gs_step *step, const gs_unit *unit);
/* Takes note of how far a unit that walks has really come. */
void gs_unit_review(gs_unit *unit, gs_xy moved);

#endif
