#include "api/route.h"
#include "format/format.h"

#define AT(member) offsetof(export_options, member)

static const field fields[] = {
    {"format", FIELD_TEXT, AT(format), .help = "json (the default), text, movingai or png."},
    {"rect", FIELD_RECT, AT(rect), .help = "Only these tiles: x, y, width and height."},
    {"layer", FIELD_LAYER, AT(layer), .help = "For a format that holds one layer."},
    {0},
};

static bool handle(exchange *x) {
    if (!exchange_pin_to_read(x))
        return false;
    const gs_map_def *def = gs_map_describe(x->pinned.map);
    export_options options = {.rect = {0, 0, def->width, def->height}};
    if (!exchange_bind(x, &options))
        return false;
    if (exchange_not_modified(x))
        return true;
    if (!exchange_on_lane(x, LANE_WORK))
        return false;
    x->response.content_type =
        format_export(x->pinned.map, &options, &x->response.body, &x->problem);
    return x->response.content_type != NULL;
}

const route routes_export[] = {
    {"GET", MAP_PATH "/export", "Download a map.", ACCESS_READ, fields, .handle = handle},
    {0},
};
