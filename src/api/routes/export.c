#include "api/pace.h"
#include "api/route.h"
#include "format/format.h"

enum {
    WORK_OF_AN_EXPORT = 1 << 20,
    WORK_OF_A_TILE = 16
};

#define AT(member) offsetof(export_options, member)

static const field fields[] = {
    {"format", FIELD_TEXT, AT(format), .help = "json (the default), text, movingai or png."},
    {"rect", FIELD_RECT, AT(rect), .help = "Only these tiles: x, y, width and height."},
    {"layer", FIELD_LAYER, AT(layer), .help = "For a format that holds one layer."},
    {0},
};

static outcome handle(exchange *x) {
    const gs_map_def *def = gs_map_describe(x->pinned.map);
    export_options options = {.rect = {0, 0, def->width, def->height}};
    if (!exchange_bind(x, &options))
        return OUTCOME_REFUSED;
    if (exchange_not_modified(x))
        return OUTCOME_DONE;
    outcome paced =
        pace_expect(x, WORK_OF_AN_EXPORT + (uint64_t)options.rect.width *
                                               (uint64_t)options.rect.height * WORK_OF_A_TILE);
    if (paced != OUTCOME_DONE)
        return paced;
    x->response.content_type =
        format_export(x->pinned.map, &options, &x->response.body, &x->problem);
    return done_if(x->response.content_type != NULL);
}

const route routes_export[] = {
    {"GET", MAP_PATH "/export", "Download a map.", ACCESS_READ, fields, .map_use = MAP_READ,
     .handle = handle},
    {0},
};
