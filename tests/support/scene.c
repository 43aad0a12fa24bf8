#include "support/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

scene scene_new(grid g, size_t capacity) {
    scene s = {.map = grid_to_map(&g),
               .at = calloc(capacity, sizeof *s.at),
               .before = calloc(capacity, sizeof *s.before),
               .to = calloc(capacity, sizeof *s.to),
               .radius = calloc(capacity, sizeof *s.radius),
               .speed = calloc(capacity, sizeof *s.speed),
               .mass = calloc(capacity, sizeof *s.mass),
               .order = calloc(capacity, sizeof *s.order),
               .team = calloc(capacity, sizeof *s.team),
               .state = calloc(capacity, sizeof *s.state),
               .status = calloc(capacity, sizeof *s.status),
               .orders = calloc(capacity, sizeof *s.orders),
               .goals = calloc(capacity, sizeof *s.goals),
               .by_x = calloc(capacity, sizeof *s.by_x),
               .last_move = calloc(capacity, sizeof *s.last_move),
               .reversals = calloc(capacity, sizeof *s.reversals),
               .travelled = calloc(capacity, sizeof *s.travelled)};
    grid_free(&g);
    if (gs_crowd_create(NULL, &s.crowd) != GS_OK)
        abort();
    return s;
}

void scene_free(scene *s) {
    gs_crowd_destroy(s->crowd);
    gs_map_release(s->map);
    void *arrays[] = {s->by_x,  s->at,        s->before,    s->to,       s->radius, s->speed,
                      s->mass,  s->order,     s->team,      s->state,    s->status, s->orders,
                      s->goals, s->last_move, s->reversals, s->travelled};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

size_t scene_add(scene *s, double x, double y, double radius, int32_t order) {
    size_t i = s->count++;
    s->at[i] = s->to[i] = point_at(x, y);
    s->by_x[i] = i;
    s->radius[i] = radius;
    s->speed[i] = 0.15;
    s->mass[i] = 1;
    s->order[i] = order;
    return i;
}

int32_t scene_order(scene *s, gs_goal goal, double range) {
    size_t i = s->order_count++;
    s->goals[i] = goal;
    s->orders[i] = (gs_goals){.list = &s->goals[i], .count = 1, .range = range};
    return (int32_t)i;
}

int32_t scene_order_to(scene *s, double x, double y) {
    return scene_order(s, (gs_goal){.point = point_at(x, y)}, 0);
}

void scene_add_block(scene *s, rng *r, gs_vec2 corner, gs_tile size, double spacing, double radius,
                     int32_t order) {
    double play = r->state ? (spacing - 2 * radius) / 2 : 0;
    for (int32_t row = 0; row < size.y; row++) {
        for (int32_t column = 0; column < size.x; column++) {
            double x = corner.x + column * spacing + (play > 0 ? play * (rng_unit(r) - 0.5) : 0);
            double y = corner.y + row * spacing + (play > 0 ? play * (rng_unit(r) - 0.5) : 0);
            scene_add(s, x, y, radius, order);
        }
    }
}

void scene_steer(scene *s, size_t unit, double x, double y) {
    s->has_to = true;
    s->to[unit] = point_at(x, y);
}

void scene_edit(scene *s, gs_edit edit) {
    const gs_map *edited;
    if (gs_map_edit(s->map, &edit, 1, &edited, NULL) != GS_OK)
        abort();
    gs_map_release(s->map);
    s->map = edited;
}

gs_army scene_army(const scene *s) {
    return (gs_army){.count = s->count,
                     .at = s->at,
                     .radius = s->radius,
                     .max_distance = s->speed,
                     .order = s->order,
                     .to = s->has_to ? s->to : NULL,
                     .mass = s->mass,
                     .team = s->has_teams ? s->team : NULL,
                     .state = s->state,
                     .orders = s->orders,
                     .order_count = s->order_count,
                     .ignore_costs = s->ignore_costs};
}

gs_status scene_advance(scene *s) {
    gs_army army = scene_army(s);
    s->steps++;
    return gs_crowd_step(s->crowd, s->map, &army,
                         &(gs_stepped){.at = s->at, .state = s->state, .status = s->status});
}

static gs_vec2 world_offset(const scene *s, gs_point from, gs_point to) {
    gs_vec2 size = gs_map_describe(s->map)->tile_size;
    return (gs_vec2){((double)to.x - from.x) * size.x / GS_ONE,
                     ((double)to.y - from.y) * size.y / GS_ONE};
}

static double length_of(gs_vec2 v) {
    return sqrt(v.x * v.x + v.y * v.y);
}

static void follow_move(scene *s, size_t i, gs_vec2 move) {
    gs_vec2 last = s->last_move[i];
    double length = length_of(move);
    s->travelled[i] += length;
    s->moved += length > 0;
    if (length < s->speed[i] / 10)
        return;
    s->reversals[i] += move.x * last.x + move.y * last.y < -0.5 * length * length_of(last);
    s->last_move[i] = move;
}

static const char *check_move(scene *s, size_t i, const gs_map *map, bool is_straight) {
    gs_body body;
    gs_body_circle(map, s->radius[i], &body);
    if (gs_overlap(map, &body, s->at[i], NULL, NULL, NULL) != GS_CLEAR)
        return "a unit ended in a wall";
    if (gs_overlap(map, &body, s->before[i], NULL, NULL, NULL) != GS_CLEAR)
        return NULL;
    gs_vec2 move = world_offset(s, s->before[i], s->at[i]);
    if (length_of(move) > 2 * s->speed[i])
        return "a unit went more than twice its max_distance";
    if (is_straight && gs_body_sweep(map, &body, s->before[i], s->at[i], NULL, NULL) != GS_CLEAR)
        return "a unit crossed a wall";
    follow_move(s, i, move);
    return NULL;
}

const char *scene_step(scene *s) {
    memcpy(s->before, s->at, s->count * sizeof *s->at);
    gs_status status = scene_advance(s);
    if (status != GS_OK)
        return gs_status_text(status);
    bool is_straight = true;
    for (size_t i = 0; i < s->count; i++)
        is_straight &= s->speed[i] <= 0.75 * s->radius[i];
    const char *fault = NULL;
    s->moved = 0;
    for (size_t i = 0; i < s->count && !fault; i++) {
        const gs_map *view = NULL;
        if (s->has_teams && gs_map_for_team(s->map, s->team[i], NULL, NULL, &view) != GS_OK)
            abort();
        fault = check_move(s, i, view ? view : s->map, is_straight);
        gs_map_release(view);
    }
    s->worst_overlap = fmax(s->worst_overlap, scene_overlap(s));
    return fault;
}

size_t scene_count_status(const scene *s, gs_unit_status status) {
    size_t count = 0;
    for (size_t i = 0; i < s->count; i++)
        count += s->status[i] == status;
    return count;
}

int scene_most_reversals(const scene *s) {
    int most = 0;
    for (size_t i = 0; i < s->count; i++)
        most = s->reversals[i] > most ? s->reversals[i] : most;
    return most;
}

double scene_mean_reversals(const scene *s) {
    double sum = 0;
    for (size_t i = 0; i < s->count; i++)
        sum += s->reversals[i];
    return sum / (double)s->count;
}

static void sort_by_x(scene *s) {
    for (size_t i = 1; i < s->count; i++) {
        size_t unit = s->by_x[i], j = i;
        for (; j > 0 && s->at[s->by_x[j - 1]].x > s->at[unit].x; j--)
            s->by_x[j] = s->by_x[j - 1];
        s->by_x[j] = unit;
    }
}

double scene_overlap(scene *s) {
    double worst = 0, largest = 0;
    for (size_t i = 0; i < s->count; i++)
        largest = s->radius[i] > largest ? s->radius[i] : largest;
    gs_vec2 size = gs_map_describe(s->map)->tile_size;
    int64_t across = (int64_t)(2 * largest / size.x * GS_ONE),
            down = (int64_t)(2 * largest / size.y * GS_ONE);
    sort_by_x(s);
    for (size_t i = 0; i < s->count; i++) {
        size_t a = s->by_x[i];
        for (size_t j = i + 1; j < s->count && (int64_t)s->at[s->by_x[j]].x - s->at[a].x <= across;
             j++) {
            size_t b = s->by_x[j];
            if (llabs((int64_t)s->at[a].y - s->at[b].y) > down)
                continue;
            double depth =
                s->radius[a] + s->radius[b] - length_of(world_offset(s, s->at[a], s->at[b]));
            if (depth > 0)
                worst = fmax(worst, depth / fmin(s->radius[a], s->radius[b]));
        }
    }
    return worst;
}

gs_vec2 scene_place(const scene *s, size_t unit) {
    return (gs_vec2){(double)s->at[unit].x / GS_ONE, (double)s->at[unit].y / GS_ONE};
}

double scene_distance(const scene *s, size_t unit, gs_point point) {
    return length_of((gs_vec2){(double)s->at[unit].x - point.x, (double)s->at[unit].y - point.y}) /
           GS_ONE;
}

scene scene_circle(uint64_t seed) {
    rng r = {seed};
    scene s = scene_new(grid_new(140, 140), 250);
    for (int i = 0; i < 250; i++) {
        double angle = 2 * M_PI * (i + (seed ? 0.3 * rng_unit(&r) : 0)) / 250;
        double x = 60 * cos(angle), y = 60 * sin(angle);
        scene_steer(&s, scene_add(&s, 70 + x, 70 + y, 0.5, GS_NO_ORDER), 70 - x, 70 - y);
    }
    return s;
}

scene scene_door(uint64_t seed) {
    rng r = {seed};
    grid g = grid_new(64, 72);
    grid_fill(&g, (gs_rect){0, 26, 64, 2}, 3);
    grid_fill(&g, (gs_rect){30, 26, 4, 2}, 0);
    scene s = scene_new(g, 200);
    scene_add_block(&s, &r, (gs_vec2){17.75, 4.5}, (gs_tile){20, 10}, 1.5, 0.5, GS_NO_ORDER);
    for (size_t i = 0; i < s.count; i++) {
        size_t rank = i / 20, file = i % 20;
        double x = 8.25 + 2.5 * (double)file, y = 43 + 2.5 * (double)rank;
        s.order[i] = scene_order_to(&s, x, y);
        s.to[i] = point_at(x, y);
    }
    return s;
}
