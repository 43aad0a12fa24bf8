#include "api/parts/description.h"

#include "query/parts/map_content.h"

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

void description_write(writer out, const char *name, const map_version *s) {
    WRITE_KEY(out, "name");
    write_text(out, name);
    if (s->map)
        map_content_write(out, s->map);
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
