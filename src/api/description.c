#include "api/description.h"

#include <gridsweep/edit.h>

#include "support/json_writer.h"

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
    {0},
};

static void write_content(buffer *out, const gs_map *map) {
    const gs_map_def *def = gs_map_describe(map);
    JSON_KEY(out, "width");
    json_integer(out, def->width);
    JSON_KEY(out, "height");
    json_integer(out, def->height);
    JSON_KEY(out, "tile_size");
    json_pair(out, def->tile_size);
    JSON_KEY(out, "origin");
    json_pair(out, def->origin);
    JSON_KEY(out, "outside");
    json_string(out, def->outside_open ? "open" : "blocked");
    JSON_KEY(out, "layers");
    json_layers(out, map, UINT16_MAX);
    JSON_KEY(out, "blocked");
    json_begin_object(out);
    for (int i = 0; i < def->layer_count; i++) {
        json_key(out, def->layer_names[i]);
        json_integer(out, gs_map_blocked_count(map, i));
    }
    json_end_object(out);
    JSON_KEY(out, "obstacle_count");
    json_integer(out, (int64_t)gs_map_obstacle_count(map));
    JSON_KEY(out, "has_heights");
    json_bool(out, gs_map_has_heights(map));
}

void description_write(buffer *out, const char *name, const map_version *s) {
    JSON_KEY(out, "name");
    json_string(out, name);
    if (s->map)
        write_content(out, s->map);
    char checksum[CHECKSUM_TEXT_SIZE];
    map_version_checksum_text(s, checksum);
    JSON_KEY(out, "version");
    json_integer(out, (int64_t)s->version);
    JSON_KEY(out, "checksum");
    json_string(out, checksum);
    JSON_KEY(out, "durable");
    json_bool(out, s->durable);
    if (s->ttl > 0) {
        JSON_KEY(out, "ttl");
        json_exact(out, s->ttl);
    }
}
