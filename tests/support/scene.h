/* An army on a map, stepped as a game would, with the numbers that a player would notice. */
#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include <gridsweep/gridsweep.h>

#include "support/grid.h"

typedef struct scene {
    const gs_map *map;
    gs_crowd *crowd;
    size_t count, order_count;
    gs_point *at, *before, *to;
    double *radius, *speed, *mass;
    int32_t *order, *team;
    uint32_t *state;
    uint8_t *status;
    gs_goals *orders;
    gs_goal *goals; /* one for each order */
    bool has_to, has_teams, ignore_costs;

    size_t *by_x; /* the units, kept nearly sorted */
    int steps;
    gs_vec2 *last_move; /* the last that was large enough to see */
    int *reversals;     /* turns of more than 120 degrees from one such move to the next */
    double *travelled;
    double worst_overlap; /* of any pair at any step, as a share of the smaller radius */
    size_t moved;         /* units, in the last step */
} scene;

/* Has room for `capacity` units and as many orders. Frees `g`. */
scene scene_new(grid g, size_t capacity);
void scene_free(scene *s);

/* Positions are in tiles, and sizes in world units. Each returns the new index. */
size_t scene_add(scene *s, double x, double y, double radius, int32_t order);
int32_t scene_order(scene *s, gs_goal goal, double range);
int32_t scene_order_to(scene *s, double x, double y);
/* Adds ranks of units `spacing` apart from `corner` on, each a little out of place. */
void scene_add_block(scene *s, rng *r, gs_vec2 corner, gs_tile size, double spacing, double radius,
                     int32_t order);
void scene_steer(scene *s, size_t unit, double x, double y);
void scene_edit(scene *s, gs_edit edit);

gs_army scene_army(const scene *s);
/* Only steps. */
gs_status scene_advance(scene *s);
/* Steps and takes the numbers. Returns the first promise that the step broke, or NULL. */
const char *scene_step(scene *s);

size_t scene_count_status(const scene *s, gs_unit_status status);
int scene_most_reversals(const scene *s);
double scene_mean_reversals(const scene *s);
/* The worst now, as a share of the smaller radius. */
double scene_overlap(scene *s);
/* In tiles. */
gs_vec2 scene_place(const scene *s, size_t unit);
double scene_distance(const scene *s, size_t unit, gs_point point);

/* The two scenes by which crowds are compared: radius 0.5, and 0.15 a step. In both, `to` has each
 * unit's place. Seed 0 is exactly regular. */
/* 250 units on a circle of radius 60 each go to the opposite point. */
scene scene_circle(uint64_t seed);
/* 200 units pass a door 4 wide, each with an order of its own. */
scene scene_door(uint64_t seed);

#endif
