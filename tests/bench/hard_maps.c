#include "bench/hard_maps.h"

#include <gridsweep/costs.h>
#include <gridsweep/edit.h>

#include <stdlib.h>

#include "bench/bench.h"

typedef enum pattern {
    OPEN,
    SOLID,
    CHECKERBOARD,
    PILLARS,
    SERPENTINE,
    NOISE,
    SPECKS
} pattern;

static const struct {
    const char *name;
    pattern pattern;
    int32_t side;
    gs_vec2 tile_size;
    bool outside_open, is_rough;
    int pile;
} kinds[HARD_MAP_COUNT] = {
    {"open", OPEN, 2048, {1, 1}, .outside_open = true},
    {"solid", SOLID, 1024, {1, 1}, .pile = 0},
    {"checkerboard", CHECKERBOARD, 1024, {1, 1}, .pile = 0},
    {"pillars", PILLARS, 1024, {1, 1}, .pile = 0},
    {"serpentine", SERPENTINE, 1024, {1, 1}, .pile = 0},
    {"noise", NOISE, 1024, {1, 1}, .outside_open = true},
    {"specks", SPECKS, 1024, {1, 1}, .pile = 0},
    {"rough specks", SPECKS, 512, {1, 1}, .is_rough = true},
    {"rough noise", NOISE, 512, {1, 1}, .is_rough = true},
    {"crowded", OPEN, 256, {1, 1}, .pile = 8000},
    {"narrow pillars", PILLARS, 512, {1, 8}, .pile = 0},
    {"narrow specks", SPECKS, 512, {50, 1}, .is_rough = true},
};

const char *hard_map_name(int number) {
    return kinds[number].name;
}

static bool blocks(pattern p, rng *r, int32_t x, int32_t y, int32_t side) {
    switch (p) {
    case CHECKERBOARD:
        return (x + y) % 2;
    case PILLARS:
        return x % 4 == 0 && y % 4 == 0;
    case SERPENTINE:
        return y % 2 && x != (y % 4 == 1 ? 0 : side - 1);
    case NOISE:
        return rng_chance(r, 0.3);
    case SPECKS:
        return rng_chance(r, 0.01);
    default:
        return p == SOLID;
    }
}

static void replace(const gs_map **map, gs_status status, const gs_map *const *next) {
    if (status != GS_OK)
        give_up("a hard map: %s", gs_status_text(status));
    gs_map_release(*map);
    *map = *next;
}

static void add_costs(const gs_map **map, rng *r, int32_t side) {
    const size_t count = (size_t)side * (size_t)side;
    uint8_t *costs = malloc(count);
    for (size_t i = 0; i < count; i++)
        costs[i] = (uint8_t)rng_between(r, 1, 255);
    const gs_map *next = NULL;
    replace(map, gs_map_set_costs(*map, 0, (gs_rect){0, 0, side, side}, costs, &next), &next);
    free(costs);
}

static void place(const gs_map **map, const char *id, gs_rect rect, uint32_t open_to) {
    const gs_edit edit = {GS_EDIT_PLACE, rect, .id = id, .open_to = open_to};
    const gs_map *next = NULL;
    replace(map, gs_map_edit(*map, &edit, 1, &next, NULL), &next);
}

const gs_map *hard_map_create(int number) {
    const int32_t side = kinds[number].side;
    rng r = {(uint64_t)number};
    grid g = grid_new(side, side);
    g.def.tile_size = kinds[number].tile_size;
    g.def.outside_open = kinds[number].outside_open;
    for (int32_t i = 0; i < side * side; i++) {
        g.tiles[i] = blocks(kinds[number].pattern, &r, i % side, i / side, side) ? 3 : 0;
        g.heights[i] = kinds[number].is_rough ? rng_between(&r, 0, GS_ONE) : 0;
    }
    const gs_map *map = grid_to_map(&g);
    grid_free(&g);
    if (kinds[number].is_rough)
        add_costs(&map, &r, side);
    const int32_t cover = kinds[number].pile ? side : side / 8;
    place(&map, "cover", (gs_rect){side - cover, side - cover, cover, cover}, 1);
    for (int i = 0; i <= kinds[number].pile; i++) {
        gs_rect rect = {rng_between(&r, 60, 120), rng_between(&r, 60, 120), rng_between(&r, 1, 9),
                        2};
        place(&map, text_of("o%d", i), rect, (uint32_t)(i % 3));
    }
    return map;
}
