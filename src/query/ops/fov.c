/* One viewer's tiles, or a team's fog as a bitmap. */
#include <limits.h>

#include "query/parts/hits.h"
#include "query/parts/viewers.h"

typedef struct fov_input {
    viewer_input viewer; /* first, so that its fields' offsets hold here too */
    const input_value *viewers;
    gs_rect rect;
    walls_input walls;
} fov_input;

static const field fields[] = {
    VIEWER_FIELDS,
    {"viewers", FIELD_VALUE, offsetof(fov_input, viewers),
     "In place of at: a team, as a list of objects or as one object of columns. Each viewer has "
     "at, and may have its own range, from_height, to_height, layer and obstacle.",
     .schema = SCHEMA_EITHER(SCHEMA_ARRAY(SCHEMA_NAMED("Viewer")), SCHEMA_NAMED("ViewerColumns"))},
    {"rect", FIELD_RECT, offsetof(fov_input, rect),
     .help = "The tiles to answer for; the whole map by default."},
    WALL_FIELDS(fov_input, walls, "sight"),
    {"ignore_start", FIELD_FLAG, WALLS_OFFSET(fov_input, walls, filter.ignore_start),
     .help = "Treat the tile that holds a viewer as open for that viewer."},
    {0},
};

/* Fills `seen`, whose rectangle is set. */
static query_outcome look(call *c, const fov_input *in, const gs_viewer *viewers, size_t count,
                          gs_bitmap *seen) {
    const size_t size = gs_bitmap_size(seen->rect);
    walls w;
    if (!gs_meter_add(&c->meter, size) || !walls_of(c, &in->walls, &w))
        return QUERY_REFUSED;
    seen->bits = call_allocate(c, size, 1);
    if (!seen->bits)
        return QUERY_REFUSED;
    memset(seen->bits, 0, size);
    return call_outcome(c, "viewers", gs_fov(w.map, viewers, count, &w.filter, c->scratch, seen));
}

static query_outcome answer_bitmap(call *c, const fov_input *in, const gs_viewer *viewers,
                                   size_t count) {
    const gs_map_def *def = gs_map_describe(c->map);
    gs_bitmap seen = {.rect = in->rect.width ? in->rect : (gs_rect){0, 0, def->width, def->height}};
    query_outcome outcome = look(c, in, viewers, count, &seen);
    if (outcome != QUERY_ANSWERED)
        return outcome;
    WRITE_KEY(c->out, "width");
    write_integer(c->out, seen.rect.width);
    WRITE_KEY(c->out, "height");
    write_integer(c->out, seen.rect.height);
    WRITE_KEY(c->out, "bitmap");
    write_bytes(c->out, seen.bits, gs_bitmap_size(seen.rect));
    return QUERY_ANSWERED;
}

static void write_tiles(call *c, const gs_bitmap *seen) {
    const gs_rect rect = seen->rect;
    const uint8_t *byte = seen->bits;
    WRITE_KEY(c->out, "tiles");
    write_begin_list(c->out);
    for (int32_t y = rect.y; y < rect.y + rect.height && !c->meter.stopped; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width; x += CHAR_BIT)
            for (unsigned bits = *byte++; bits; bits &= bits - 1)
                tile_write_next(c, (gs_tile){x + __builtin_ctz(bits), y});
    write_end_list(c->out);
}

static query_outcome answer_one(call *c, const fov_input *in) {
    gs_viewer viewer = {0};
    gs_rect bounds = {0};
    if (!viewer_of(c, &in->viewer, &viewer, &bounds))
        return QUERY_REFUSED;
    if (writer_is_raw(c->out))
        return answer_bitmap(c, in, &viewer, 1);
    gs_bitmap seen = {.rect = in->rect.width ? in->rect : bounds};
    query_outcome outcome = look(c, in, &viewer, 1, &seen);
    if (outcome == QUERY_ANSWERED)
        write_tiles(c, &seen);
    return outcome;
}

static query_outcome run(call *c, const void *input) {
    const fov_input *in = input;
    if (!in->viewers)
        return answer_one(c, in);
    if (in->viewer.has_at) {
        problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "at",
                         "give either 'at' or 'viewers', not both");
        return QUERY_REFUSED;
    }
    viewer_list viewers;
    if (!viewers_of(c, in->viewers, &in->viewer, &viewers))
        return QUERY_REFUSED;
    return answer_bitmap(c, in, viewers.items, viewers.count);
}

static const reply_member reply[] = {
    {"tiles", SCHEMA_ARRAY(SCHEMA_TILE), "With at: the tiles in view, row by row.", true},
    {"width", SCHEMA_INTEGER, "With viewers: the bitmap's width in tiles.", true},
    {"height", SCHEMA_INTEGER, "With viewers: the bitmap's height in tiles.", true},
    {"bitmap", SCHEMA_BYTES,
     "With viewers: base64 of a bit for each tile, set if any of them sees it. Row-major, low bit "
     "first, rows padded to a byte. With Accept: application/octet-stream, these bytes are the "
     "whole reply.",
     true},
    {0},
};

const query query_fov = {
    .name = "fov",
    .summary = "The tiles that a unit sees, or a team's fog of war.",
    .fields = fields,
    .input_size = sizeof(fov_input),
    .reply = reply,
    .objects = (const named_fields[]){{"Viewer", viewer_fields},
                                      {"ViewerColumns", viewer_column_fields},
                                      {0}},
    .offers_raw_reply = true,
    .run = run,
};
