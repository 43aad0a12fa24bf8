#include "query/parts/map_content.h"

#include <gridsweep/costs.h>
#include <gridsweep/edit.h>
#include <gridsweep/teams.h>

void map_content_write(writer out, const gs_map *map) {
    const gs_map_def *def = gs_map_describe(map);
    WRITE_KEY(out, "width");
    write_integer(out, def->width);
    WRITE_KEY(out, "height");
    write_integer(out, def->height);
    WRITE_KEY(out, "tile_size");
    write_pair(out, def->tile_size);
    WRITE_KEY(out, "origin");
    write_pair(out, def->origin);
    WRITE_KEY(out, "outside");
    write_text(out, def->outside_open ? "open" : "blocked");
    WRITE_KEY(out, "layers");
    write_layers(out, map, UINT16_MAX);
    WRITE_KEY(out, "blocked");
    write_begin_object(out);
    for (int i = 0; i < def->layer_count; i++) {
        write_key(out, def->layer_names[i]);
        write_integer(out, gs_map_blocked_count(map, i));
    }
    write_end_object(out);
    WRITE_KEY(out, "obstacle_count");
    write_integer(out, (int64_t)gs_map_obstacle_count(map));
    WRITE_KEY(out, "has_heights");
    write_flag(out, gs_map_has_heights(map));
    if (gs_map_costly_layers(map)) {
        WRITE_KEY(out, "costly_layers");
        write_layers(out, map, gs_map_costly_layers(map));
    }
    if (gs_map_gate_teams(map)) {
        WRITE_KEY(out, "gate_teams");
        write_teams(out, gs_map_gate_teams(map));
    }
}
