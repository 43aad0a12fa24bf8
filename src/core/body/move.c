/* A move is a short chain of sweeps, each from where the last came to rest. Every position on the
 * way is one that a sweep reached, so no speed and no rounding can take a body through a wall. */
#include <gridsweep/move.h>

#include <string.h>

#include "core/body/cast.h"
#include "core/body/impact.h"

enum {
    MAX_SLIDES = 4, /* a box needs two; a circle may roll from corner to corner to face */
    SAME_SPOT = 2,  /* steps */
    WORK_OF_A_CONTACT = 40
};

typedef struct journey {
    const gs_mover *mover;
    gs_point start, goal;
    double skin;
    gs_point at, target; /* the leg to come */
    double t, distance;  /* of the whole move, so far */
    gs_moved *moved;
} journey;

/* A wall's surface, as the mover's centre meets it. */
typedef struct surface {
    gs_point point;
    gs_vec2 normal;
} surface;

static double dot(gs_vec2 a, gs_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

/* In world units. */
static gs_vec2 between(const journey *j, gs_point from, gs_point to) {
    gs_vec2 step = j->mover->view.map->step;
    return (gs_vec2){((double)to.x - from.x) * step.x, ((double)to.y - from.y) * step.y};
}

static int32_t add_steps(int32_t at, double steps) {
    return (int32_t)fmin(fmax(at + steps, -(double)GS_MAX_STEPS), (double)GS_MAX_STEPS);
}

static gs_point shifted(const journey *j, gs_point at, gs_vec2 direction, double length) {
    gs_vec2 step = j->mover->view.map->step;
    return (gs_point){add_steps(at.x, rint(direction.x * length / step.x)),
                      add_steps(at.y, rint(direction.y * length / step.y))};
}

/* Writes the one or two surfaces of an impact on the coming leg, and returns how many. */
static int surfaces_of(const journey *j, const gs_impact *impact, surface *surfaces) {
    gs_point point = impact->hit.point;
    int count = 0;
    if (impact->is_round) {
        surfaces[count++] = (surface){point, impact->hit.normal};
        return count;
    }
    if (impact->bars_x)
        surfaces[count++] = (surface){point, {j->target.x > j->at.x ? -1 : 1, 0}};
    if (impact->bars_y)
        surfaces[count++] = (surface){point, {0, j->target.y > j->at.y ? -1 : 1}};
    return count;
}

static void record(journey *j, gs_hit hit) {
    j->t = hit.t = j->t + (1 - j->t) * hit.t;
    j->distance = hit.distance += j->distance;
    j->moved->contacts[j->moved->contact_count++] = hit;
}

/* Where the coming leg ends, going back along it until the skin fits. */
static gs_point rest_before(const journey *j, const gs_impact *impact) {
    if (j->skin == 0)
        return impact->rest;
    surface surfaces[2];
    double share = 0;
    for (int i = surfaces_of(j, impact, surfaces); i-- > 0;)
        share = fmax(share, j->skin / fabs(dot(between(j, j->at, j->target), surfaces[i].normal)));
    gs_line line = gs_line_between(j->at, j->target);
    if (share * (double)gs_max64(llabs(line.dx), llabs(line.dy)) < 1)
        return impact->rest;
    return gs_cast_rest(j->mover, &line, fmax(impact->hit.t - share, 0));
}

static int32_t not_past(int32_t wanted, int32_t from, int32_t limit) {
    return (int32_t)gs_clamp64(wanted, gs_min(from, limit), gs_max(from, limit));
}

/* Rounded away from the wall, or the next leg would cut into the same corner. */
static int32_t add_outward(int32_t at, double steps, double normal) {
    return add_steps(at, normal > 0 ? ceil(steps) : normal < 0 ? floor(steps) : rint(steps));
}

/* Turns the coming leg along the wall, but no further than brings it nearer to `goal`. */
static gs_point slid_target(const journey *j, const gs_impact *impact, gs_point goal) {
    gs_point at = j->at;
    if (!impact->is_round)
        return (gs_point){impact->bars_x ? at.x : not_past(j->target.x, at.x, goal.x),
                          impact->bars_y ? at.y : not_past(j->target.y, at.y, goal.y)};
    gs_vec2 step = j->mover->view.map->step, normal = impact->hit.normal;
    gs_vec2 tangent = {-normal.y, normal.x};
    double useful = dot(between(j, at, goal), tangent);
    double length =
        fmin(fmax(dot(between(j, at, j->target), tangent), fmin(useful, 0)), fmax(useful, 0));
    gs_vec2 steps = {tangent.x * length / step.x, tangent.y * length / step.y};
    if (fabs(steps.x) < 1 && fabs(steps.y) < 1)
        return at;
    return (gs_point){add_outward(at.x, steps.x, normal.x), add_outward(at.y, steps.y, normal.y)};
}

static gs_point bounced_target(const journey *j, const gs_impact *impact) {
    if (impact->is_round) {
        gs_vec2 normal = impact->hit.normal;
        return shifted(j, j->target, normal, -2 * dot(between(j, j->at, j->target), normal));
    }
    gs_point at = j->at, target = j->target;
    return (gs_point){impact->bars_x ? add_steps(at.x, (double)at.x - target.x) : target.x,
                      impact->bars_y ? add_steps(at.y, (double)at.y - target.y) : target.y};
}

/* Sweeps the coming leg. If it is clear, goes to its end and returns false. */
static bool meets_wall(journey *j, gs_impact *impact) {
    if (!gs_point_equals(j->at, j->target) && gs_impact_find(j->mover, j->at, j->target, impact))
        return true;
    j->at = j->target;
    return false;
}

static void keep_skin(journey *j, surface wall) {
    double wanted = fmin(j->skin, dot(between(j, wall.point, j->start), wall.normal));
    double lacking = wanted - fmax(dot(between(j, wall.point, j->at), wall.normal), 0);
    gs_impact impact;
    j->target = shifted(j, j->at, wall.normal, fmax(lacking, 0));
    if (meets_wall(j, &impact))
        j->at = impact.rest;
}

/* Whether the body is nearer to its goal than at the start, without squaring long distances. */
static bool has_gained(const journey *j) {
    gs_vec2 way = between(j, j->start, j->at);
    return dot(way, between(j, j->start, j->goal)) + dot(way, between(j, j->at, j->goal)) > 0;
}

/* A circle that is wedged between two corners meets each again on the spot. */
static bool has_met(const gs_moved *moved, const gs_hit *hit) {
    for (size_t i = 0; i < moved->contact_count; i++) {
        const gs_hit *met = &moved->contacts[i];
        if (met->tile.x == hit->tile.x && met->tile.y == hit->tile.y && met->side == hit->side &&
            llabs((int64_t)met->point.x - hit->point.x) <= SAME_SPOT &&
            llabs((int64_t)met->point.y - hit->point.y) <= SAME_SPOT)
            return true;
    }
    return false;
}

static void slide(journey *j, gs_impact *impact) {
    surface walls[2 * MAX_SLIDES];
    int wall_count = 0, slides = 0;
    do {
        if (!impact->bars_x && !impact->bars_y) {
            gs_vec2 leg = between(j, j->at, j->target);
            impact->bars_x = fabs(leg.x) < fabs(leg.y);
            impact->bars_y = !impact->bars_x;
        }
        if (!has_met(j->moved, &impact->hit)) {
            record(j, impact->hit);
            wall_count += surfaces_of(j, impact, walls + wall_count);
        }
        j->at = impact->rest;
        j->target = slid_target(j, impact, j->goal);
    } while (++slides < MAX_SLIDES && meets_wall(j, impact));

    for (int i = 0; j->skin > 0 && i < wall_count; i++)
        keep_skin(j, walls[i]);
    /* So a body that is pressed into a corner settles, and then stays exactly where it is. */
    if (!has_gained(j))
        j->at = j->start;
}

static void stop_or_bounce(journey *j, gs_impact *impact, bool bounces) {
    int stalls = 0;
    do {
        if (!impact->bars_x && !impact->bars_y)
            impact->bars_x = impact->bars_y = true;
        record(j, impact->hit);
        gs_point rest = rest_before(j, impact);
        stalls = gs_point_equals(rest, j->at) ? stalls + 1 : 0;
        j->at = rest;
        /* In a gap that it fills, a body has no room to bounce, and runs along it. */
        j->target = stalls > 1 ? slid_target(j, impact, j->target) : bounced_target(j, impact);
    } while (bounces && j->moved->contact_count < GS_MAX_CONTACTS && meets_wall(j, impact));
}

static inline void set_out(journey *j, gs_point start, gs_point to, double max_distance) {
    j->at = j->start = start;
    gs_vec2 way = between(j, start, to);
    if (max_distance > 0 && dot(way, way) > max_distance * max_distance)
        to = shifted(j, start, way, max_distance / sqrt(dot(way, way)));
    j->target = j->goal = to;
}

/* Starts again from a free place; false if there is none. */
static bool push_out(journey *j, const gs_motion *motion) {
    gs_spot spot = gs_mover_push_out(j->mover, motion->from);
    j->moved->work = spot.work;
    j->moved->pushed_out = spot.found;
    j->moved->stuck = !spot.found;
    bool stands_still = gs_point_equals(motion->from, motion->to);
    if (spot.found)
        set_out(j, spot.point, stands_still ? spot.point : motion->to, motion->max_distance);
    return spot.found;
}

/* The rest of a move whose first leg is blocked. */
static void travel(journey *j, const gs_motion *motion, gs_impact *impact) {
    if (impact->hit.side == GS_SIDE_INSIDE) {
        if (!push_out(j, motion))
            record(j, impact->hit);
        if (j->moved->stuck || !meets_wall(j, impact))
            return;
    }
    if (motion->response == GS_RESPONSE_SLIDE)
        slide(j, impact);
    else
        stop_or_bounce(j, impact, motion->response == GS_RESPONSE_BOUNCE);
}

/* Inlined, as most moves are one clear sweep, beside which a call counts. */
__attribute__((always_inline)) static inline void
make_move(const gs_mover *mover, const gs_motion *motion, gs_moved *moved) {
    journey j;
    gs_impact impact;
    j.mover = mover;
    memset(moved, 0, offsetof(gs_moved, contacts));
    set_out(&j, motion->from, motion->to, motion->max_distance);
    moved->position = j.target;
    gs_mover_spend(mover, GS_WORK_OF_A_MOVE);
    if (!gs_impact_find(mover, j.at, j.target, &impact))
        return;
    j.skin = motion->skin;
    j.t = j.distance = 0;
    j.moved = moved;
    travel(&j, motion, &impact);
    moved->position = j.at;
    gs_mover_spend(mover, (uint64_t)moved->contact_count * WORK_OF_A_CONTACT);
}

void gs_mover_move(const gs_mover *mover, const gs_motion *motion, gs_moved *moved) {
    make_move(mover, motion, moved);
}

gs_status gs_move(const gs_map *map, const gs_body *body, const gs_motion *motion,
                  const gs_filter *filter, gs_moved *moved) {
    gs_status status =
        motion && moved ? gs_manner_status(motion->response, motion->skin) : GS_ERROR_ARGUMENT;
    if (status != GS_OK)
        return status;
    if (!(motion->max_distance >= 0))
        return GS_ERROR_SIZE;
    gs_mover mover;
    status = gs_mover_init(&mover, map, body, motion->from, motion->to, filter);
    if (status != GS_OK)
        return status;
    make_move(&mover, motion, moved);
    return gs_mover_status(&mover);
}
