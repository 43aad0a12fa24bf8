/* What it costs to cross a tile: on each layer, a whole number from 1, the default, to GS_MAX_COST.
 * Only paths and flows look at costs. A fill (edit.h) sets those of a rectangle to one value. */
#ifndef GRIDSWEEP_COSTS_H
#define GRIDSWEEP_COSTS_H

#include "map.h"

#define GS_MAX_COST 255

/* The layers on which some tile costs more than 1. */
GS_API gs_layers gs_map_costly_layers(const gs_map *map);

/* Copies the costs of `rect`, which must lie in the map, row by row into width * height entries. */
GS_API gs_status gs_map_read_costs(const gs_map *map, int layer, gs_rect rect, uint8_t *costs);

/* Makes the map in which `rect` has `costs`, laid out as above. A large map can be given its costs
 * in bands of GS_BAND_ROWS rows. The caller owns one reference to `*edited`. */
GS_API gs_status gs_map_set_costs(const gs_map *map, int layer, gs_rect rect, const uint8_t *costs,
                                  const gs_map **edited);

#endif
