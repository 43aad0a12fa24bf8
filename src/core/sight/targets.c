/* Each unit first tries its nearest enemy. One that cannot see that tries those in a ring beyond
 * it, then in a wider ring, and so on, and takes the nearest that it sees in the first ring with
 * any. Lines wait in a queue, so that the vector kernel gets them in bulk.
 *
 * Who sees a unit is the same search, once for each team, among those whose range reaches it. A
 * line is as clear from one end as from the other, so most of that is known from the targets. */
#include <string.h>

#include "core/invariant.h"
#include "core/sight/cover.h"
#include "core/sight/volley.h"
#include "core/sight/walk.h"

enum {
    QUEUE_SIZE = 1024,
    RING_GROWTH = 3,
    COVER_WORK = 300, /* a ring that has spent this looks for a wall that hides the rest */
    UNIT_WORK = 4,
    PAIR_WORK = 6,
    OBSTACLE_WORK = 150 /* of finding one, or of ignoring two for a line */
};

/* One member's search. Distances are squared. */
typedef struct search {
    double limit;
    double searched; /* all that is nearer has been tried */
    double distance; /* of `found` */
    int32_t tried, found;
} search;

typedef struct pair {
    int32_t searcher, other;
} pair;

typedef struct queue {
    gs_point ends[QUEUE_SIZE][2];
    gs_heights heights[QUEUE_SIZE];
    pair pairs[QUEUE_SIZE];
    uint8_t verdicts[QUEUE_SIZE];
} queue;

typedef struct battle {
    const gs_combatants *units;
    const int32_t *heights; /* NULL if only walls count */
    gs_filter filter;
    gs_view view;
    gs_roster roster;
    double diameter;  /* no two units are further apart */
    int32_t *targets; /* NULL once they are found */
    uint32_t *seen_by;

    queue *queue;
    int32_t queued;
    search *searches;              /* by member */
    const gs_obstacle **obstacles; /* by index; NULL if no unit is one */
    gs_statures statures;
    int32_t *pending; /* the members whose search is not over */
    int32_t pending_count;
} battle;

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static bool has_stopped(const battle *b) {
    return gs_meter_has_stopped(b->filter.meter);
}

static inline gs_heights heights_of(const battle *b, const gs_member *from, const gs_member *to) {
    return (gs_heights){.from = b->heights[from->index], .to = b->heights[to->index]};
}

/* Notes that the line between a pair is clear. */
__attribute__((always_inline)) static inline void record(battle *b, pair p) {
    const gs_member *members = b->roster.members, *own = &members[p.searcher];
    const gs_member *other = &members[p.other];
    const double distance = gs_distance_squared(b->roster.map, own->at, other->at);
    search *s = &b->searches[p.searcher];
    if (s->found == GS_NOBODY || distance < s->distance ||
        (distance == s->distance && other->index < members[s->found].index)) {
        s->found = p.other;
        s->distance = distance;
        if (b->targets)
            b->targets[own->index] = other->index;
    }
    if (b->seen_by) {
        b->seen_by[other->index] |= distance <= own->reach ? own->team_bit : 0;
        b->seen_by[own->index] |= distance <= other->reach ? other->team_bit : 0;
    }
}

static void flush(battle *b) {
    queue *q = b->queue;
    const gs_rays rays = {q->ends, (size_t)b->queued, GS_ENCODING_SNAPPED, b->units->simd, {0}};
    b->queued = 0;
    const gs_lifts lifts = {b->heights ? q->heights : NULL, false};
    if (!rays.count ||
        gs_volley_run(b->roster.map, &rays, &b->filter, lifts, q->verdicts, NULL) != GS_OK)
        return;
    for (size_t i = 0; i < rays.count; i++)
        if (q->verdicts[i] == GS_CLEAR)
            record(b, q->pairs[i]);
}

/* A line with obstacles of its own to ignore cannot share the kernel's filter. */
static void try_past_obstacles(battle *b, pair p, const gs_obstacle *const obstacles[2]) {
    const gs_member *own = &b->roster.members[p.searcher], *other = &b->roster.members[p.other];
    if (!gs_meter_add(b->filter.meter, OBSTACLE_WORK))
        return;
    gs_view_ignore_also(&b->view, obstacles, 2);
    bool is_hidden;
    if (b->heights) {
        const gs_heights heights = heights_of(b, own, other);
        const gs_sightline sight = gs_sightline_between(&b->view, own->at, other->at, &heights);
        is_hidden = gs_sightline_trace(&sight, NULL);
    } else {
        is_hidden = gs_trace(&b->view, own->at, other->at, NULL);
    }
    if (!is_hidden)
        record(b, p);
}

static inline void try_pair(battle *b, pair p) {
    const gs_member *own = &b->roster.members[p.searcher], *other = &b->roster.members[p.other];
    GS_ASSERT(own->team_bit != other->team_bit);
    if (b->obstacles && (b->obstacles[own->index] || b->obstacles[other->index])) {
        try_past_obstacles(
            b, p, (const gs_obstacle *[]){b->obstacles[own->index], b->obstacles[other->index]});
        return;
    }
    b->queue->ends[b->queued][0] = own->at;
    b->queue->ends[b->queued][1] = other->at;
    if (b->heights)
        b->queue->heights[b->queued] = heights_of(b, own, other);
    b->queue->pairs[b->queued] = p;
    if (++b->queued == QUEUE_SIZE)
        flush(b);
}

/* In a search for targets, `quarry` has every team. */
static inline gs_quarry enemies_among(gs_quarry quarry, uint32_t own_team_bit) {
    return (gs_quarry){quarry.teams & ~own_team_bit, quarry.must_reach};
}

/* `longest` is the greatest reach in the quarry, if that is what counts. */
static void begin_squad(battle *b, const gs_roster_node *leaf, gs_quarry quarry, double longest) {
    const gs_member *members = b->roster.members;
    double limits[GS_SQUAD_SIZE];
    for (int32_t i = 0; i < GS_SQUAD_SIZE; i++)
        limits[i] = -1;
    bool is_needed = false;
    for (int32_t i = 0; i < leaf->count; i++) {
        const gs_member *own = &members[leaf->first + i];
        const bool is_known = quarry.must_reach && b->seen_by[own->index] & quarry.teams;
        limits[i] = is_known ? -1 : lesser(quarry.must_reach ? longest : own->reach, b->diameter);
        is_needed |= !is_known;
    }
    int32_t nearest[GS_SQUAD_SIZE];
    if (!is_needed || !gs_roster_nearest_to_squad(&b->roster, leaf, limits, quarry.teams, nearest))
        return;
    for (int32_t i = 0; i < leaf->count; i++) {
        const int32_t own = leaf->first + i;
        const int32_t other =
            nearest[i] == GS_UNDECIDED
                ? gs_roster_nearest(&b->roster, members[own].at, limits[i], quarry)
                : nearest[i];
        if (other == GS_NOBODY)
            continue;
        double distance = gs_distance_squared(b->roster.map, members[own].at, members[other].at);
        if (distance > limits[i])
            continue;
        b->searches[own] = (search){limits[i], distance, 0, other, GS_NOBODY};
        b->pending[b->pending_count++] = own;
        if (!quarry.must_reach || distance <= members[other].reach)
            try_pair(b, (pair){own, other});
    }
}

static gs_cover find_cover(battle *b, const gs_member *own, const gs_member *hidden, double reach) {
    gs_statures_measure(&b->statures);
    if (b->obstacles)
        gs_view_ignore_also(&b->view, &b->obstacles[own->index], 1);
    const gs_heights heights = b->heights ? heights_of(b, own, hidden) : (gs_heights){0};
    return gs_cover_find(&b->view, own->at, hidden->at, b->heights ? &heights : NULL, reach,
                         b->obstacles);
}

/* Tries those from the distance already searched up to, not including, `outer`. */
static void search_ring(battle *b, int32_t own, gs_quarry quarry, double outer) {
    const gs_roster *roster = &b->roster;
    const search *s = &b->searches[own];
    const gs_extent from = {roster->members[own].at, roster->members[own].at};
    const double farthest = lesser(outer, s->limit);
    int32_t waiting[GS_ROSTER_DEPTH], spent = 0;
    waiting[0] = 0;
    gs_cover cover;
    bool has_cover = false;
    for (int32_t count = 1; count && gs_meter_add(roster->meter, GS_NODE_WORK);) {
        const gs_roster_node *node = &roster->nodes[waiting[--count]];
        if (!(node->teams & quarry.teams) ||
            gs_gap_between(roster->map, &from, &node->box) >
                (quarry.must_reach ? lesser(farthest, node->reach) : farthest))
            continue;
        if (!has_cover && spent >= COVER_WORK) {
            cover =
                find_cover(b, &roster->members[own], &roster->members[s->tried], sqrt(farthest));
            has_cover = true;
        }
        const bool is_behind = has_cover && gs_cover_hides(&cover, &node->box);
        if (is_behind && gs_cover_stops(&cover, b->statures.of_nodes[node - roster->nodes]))
            continue;
        if (node->child) {
            waiting[count++] = node->child;
            waiting[count++] = node->child + 1;
            continue;
        }
        int32_t inside[GS_SQUAD_SIZE] = {0}, inside_count = 0;
        for (int32_t i = node->first; i < node->first + node->count; i++) {
            const gs_member *other = &roster->members[i];
            const double distance = gs_distance_squared(roster->map, from.low, other->at);
            inside[inside_count] = i;
            inside_count += (distance >= s->searched) & (distance < outer) &
                            (distance <= s->limit) & (i != s->tried) &
                            (!quarry.must_reach | (distance <= other->reach));
        }
        gs_meter_add(roster->meter, PAIR_WORK * (uint64_t)node->count);
        for (int32_t i = 0; i < inside_count; i++)
            if (!is_behind || !gs_cover_stops(&cover, gs_stature_of(&b->statures, inside[i])))
                try_pair(b, (pair){own, inside[i]});
        spent += PAIR_WORK * node->count + 2 * GS_RAY_WORK * inside_count;
    }
}

/* Takes each pending search one ring further, or ends it. `width` is in world units. */
static void widen_searches(battle *b, gs_quarry quarry, double width) {
    const int32_t count = b->pending_count;
    b->pending_count = 0;
    for (int32_t i = 0; i < count && gs_meter_add(b->filter.meter, UNIT_WORK); i++) {
        const int32_t own = b->pending[i];
        search *s = &b->searches[own];
        if (s->found != GS_NOBODY || s->searched > s->limit)
            continue;
        const double radius = sqrt(s->searched) + width;
        search_ring(b, own, enemies_among(quarry, b->roster.members[own].team_bit),
                    radius * radius);
        s->searched = radius * radius;
        b->pending[b->pending_count++] = own;
    }
}

static void run_searches(battle *b, gs_quarry quarry, double longest) {
    b->pending_count = 0;
    for (int32_t i = 0; i < b->roster.node_count && gs_meter_add(b->filter.meter, UNIT_WORK); i++) {
        const gs_roster_node *node = &b->roster.nodes[i];
        if (!node->child && quarry.teams & ~node->teams)
            begin_squad(b, node, enemies_among(quarry, node->teams), longest);
    }
    double width = b->roster.unit * GS_ONE;
    while (b->pending_count) {
        flush(b);
        widen_searches(b, quarry, width);
        width *= RING_GROWTH;
    }
}

static void find_targets(battle *b, int32_t *targets) {
    memset(targets, 0xff, b->units->count * sizeof *targets);
    b->targets = targets;
    run_searches(b, (gs_quarry){b->roster.nodes->teams, false}, 0);
    b->targets = NULL;
}

static void find_who_is_seen(battle *b) {
    double longest[GS_MAX_TEAMS] = {0};
    for (int32_t i = 0; i < b->roster.node_count && gs_meter_add(b->filter.meter, UNIT_WORK); i++) {
        const gs_roster_node *node = &b->roster.nodes[i];
        const int team = __builtin_ctz(node->teams);
        if (!node->child && node->reach > longest[team])
            longest[team] = node->reach;
    }
    for (uint32_t teams = b->roster.nodes->teams; teams; teams &= teams - 1)
        run_searches(b, (gs_quarry){teams & -teams, true}, longest[__builtin_ctz(teams)]);
}

static gs_status check_units(const gs_combatants *units, gs_meter *meter) {
    if (units->count > GS_MAX_COMBATANTS)
        return GS_ERROR_SIZE;
    if (!gs_simd_is_supported(units->simd))
        return GS_ERROR_UNSUPPORTED;
    for (size_t i = 0; i < units->count;) {
        const size_t end = units->count - i < QUEUE_SIZE ? units->count : i + QUEUE_SIZE;
        if (!gs_meter_add(meter, UNIT_WORK * (end - i)))
            return GS_ERROR_STOPPED;
        for (; i < end; i++) {
            if (!gs_point_in_range(units->at[i]))
                return GS_ERROR_COORDINATE;
            if (units->teams[i] >= GS_MAX_TEAMS)
                return GS_ERROR_TEAM;
            if (!(units->ranges[i] >= 0) ||
                (units->heights && (uint32_t)units->heights[i] > GS_MAX_STEPS))
                return GS_ERROR_SIZE;
        }
    }
    return GS_OK;
}

/* False if the meter stopped. */
static bool find_obstacles(battle *b, const gs_obstacle **obstacles) {
    const char *const *ids = b->units->obstacles;
    b->obstacles = NULL;
    for (size_t i = 0; ids && i < b->units->count; i++) {
        if (!gs_meter_add(b->filter.meter, ids[i] ? OBSTACLE_WORK : 1))
            return false;
        obstacles[i] = ids[i] ? gs_map_find_obstacle(b->roster.map, ids[i]) : NULL;
        if (obstacles[i])
            b->obstacles = obstacles;
    }
    return true;
}

static size_t scratch_size(size_t count) {
    return sizeof(queue) + gs_roster_size(count) +
           count *
               (sizeof(search) + 2 * sizeof(gs_stature) + sizeof(gs_obstacle *) + sizeof(int32_t));
}

static void fight(battle *b, char *scratch, int32_t *targets) {
    const size_t count = b->units->count;
    b->queue = (void *)scratch;
    b->queued = 0;
    b->searches = (void *)(scratch + sizeof(queue) + gs_roster_size(count));
    gs_stature *statures = (void *)(b->searches + count);
    const gs_obstacle **obstacles = (void *)(statures + 2 * count);
    b->pending = (void *)(obstacles + count);
    if (!find_obstacles(b, obstacles) ||
        !gs_roster_build(&b->roster, b->units, scratch + sizeof(queue)))
        return;
    b->statures = (gs_statures){&b->roster, b->heights, b->obstacles, statures, false};
    b->diameter =
        gs_distance_squared(b->roster.map, b->roster.nodes->box.low, b->roster.nodes->box.high);
    if (b->seen_by)
        memset(b->seen_by, 0, count * sizeof *b->seen_by);
    find_targets(b, targets);
    if (b->seen_by)
        find_who_is_seen(b);
}

gs_status gs_targets(const gs_map *map, const gs_combatants *units, const gs_filter *filter,
                     const gs_allocator *allocator, int32_t *targets, uint32_t *seen_by) {
    if (!units || (units->count && !(units->at && units->teams && units->ranges && targets)))
        return GS_ERROR_ARGUMENT;
    battle b;
    b.filter = filter ? *filter : (gs_filter){0};
    b.filter.ignore_start = b.filter.ignore_end = false;
    gs_status status = gs_view_init(&b.view, map, &b.filter);
    if (status == GS_OK)
        status = check_units(units, b.filter.meter);
    if (status != GS_OK || !units->count)
        return status;

    b.units = units;
    b.roster = (gs_roster){.map = map, .meter = b.filter.meter};
    b.heights = gs_map_has_heights(map) ? units->heights : NULL;
    b.seen_by = seen_by;
    char *scratch = gs_allocate(allocator, scratch_size(units->count));
    if (!scratch)
        return GS_ERROR_MEMORY;
    fight(&b, scratch, targets);
    gs_release(allocator, scratch, scratch_size(units->count));
    return has_stopped(&b) ? GS_ERROR_STOPPED : GS_OK;
}
