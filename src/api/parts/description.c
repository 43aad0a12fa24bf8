#include "api/parts/description.h"

#include <gridsweep/costs.h>
#include <gridsweep/edit.h>
#include <gridsweep/teams.h>

/* Only a list shows a map that is not in memory, and then has the first four alone. */
const reply_member description_members[] = {
    {"name", SCHEMA_STRING, "The map's name.", false},
    {"version", SCHEMA_INTEGER, "Grows with every change.", false},
    {"checksum", SCHEMA_STRING, "Of the content, whatever its history.", false},
    {"durable", SCHEMA_BOOLEAN, "Whether changes are stored.", false},
    {"ttl", SCHEMA_NUMBER, "Idle seconds after which the map is deleted.", true},
    {"width", SCHEMA_INTEGER, "In tiles.", true},
    {"height", SCHEMA_INTEGER, "In tiles.", true},
    {"tile_size", SCHEMA_POINT, "In world units.", true},
    {"origin", SCHEMA_POINT, "Where tile 0,0 starts.", true},
    {"outside", "{\"enum\":[\"blocked\",\"open\"]}", "What lies beyond the map.", true},
    {"layers", SCHEMA_ARRAY(SCHEMA_STRING), "The layers' names; the first is the default.", true},
    {"blocked", "{\"type\":\"object\",\"additionalProperties\":" SCHEMA_INTEGER "}",
     "How many tiles block each layer.", true},
    {"obstacle_count", SCHEMA_INTEGER, "How many obstacles are placed.", true},
    {"has_heights", SCHEMA_BOOLEAN, "Whether any tile's height is not zero.", true},
    {"costly_layers", SCHEMA_ARRAY(SCHEMA_STRING),
     "The layers on which a tile costs more than 1, if there are any.", true},
    {"gate_teams", SCHEMA_ARRAY(SCHEMA_INTEGER),
     "The teams that an obstacle is open to, if there are any.", true},
    {0},
};

const reply_member obstacle_members[] = {
    {"id", SCHEMA_STRING, "Its name.", false},
    {"rect", SCHEMA_RECT, "x, y, width and height, in tiles.", false},
    {"blocks", SCHEMA_ARRAY(SCHEMA_STRING), "The layers that it blocks.", false},
    {"open_to", SCHEMA_ARRAY(SCHEMA_INTEGER), "The teams that it is open to, if any.", true},
    {0},
};

static void write_content(writer out, const gs_map *map) {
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

void description_write(writer out, const char *name, const map_version *s) {
    WRITE_KEY(out, "name");
    write_text(out, name);
    if (s->map)
        write_content(out, s->map);
    char checksum[CHECKSUM_TEXT_SIZE];
    map_version_checksum_text(s, checksum);
    WRITE_KEY(out, "version");
    write_integer(out, (int64_t)s->version);
    WRITE_KEY(out, "checksum");
    write_text(out, checksum);
    WRITE_KEY(out, "durable");
    write_flag(out, s->durable);
    if (s->ttl > 0) {
        WRITE_KEY(out, "ttl");
        write_exact(out, s->ttl);
    }
}
