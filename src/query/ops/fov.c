/* One viewer's tiles, or a team's fog as a bitmap. */
#include <limits.h>

#include "query/parts/hits.h"
#include "query/parts/sight_fields.h"

enum {
    MAX_VIEWERS = 65536,
    WORK_OF_A_BOUND_VIEWER = 128
};

typedef struct viewer_input {
    gs_point at;
    double range;
    bool has_at, has_range;
    heights_input heights;
} viewer_input;

typedef struct fov_input {
    viewer_input viewer; /* first, so that its fields' offsets hold here too */
    const input_value *viewers;
    gs_rect rect;
    walls_input walls;
} fov_input;

// clang-format off
#define VIEWER_FIELDS                                                                              \
    {"at", FIELD_POINT, offsetof(viewer_input, at), "Where the viewer is, in world units.",        \
     .given = GIVEN(viewer_input, has_at)},                                                        \
    {"range", FIELD_NUMBER, offsetof(viewer_input, range),                                         \
     "How far it sees, in world units: at most 1024 tiles.",                                       \
     .given = GIVEN(viewer_input, has_range)},                                                     \
    HEIGHT_FIELDS(viewer_input)
// clang-format on

static const field fields[] = {
    VIEWER_FIELDS,
    {"viewers", FIELD_LIST, offsetof(fov_input, viewers),
     "In place of at: a team. Each has at, and may have its own range, from_height and to_height.",
     .schema = SCHEMA_ARRAY(SCHEMA_NAMED("Viewer"))},
    {"rect", FIELD_RECT, offsetof(fov_input, rect),
     .help = "The tiles to answer for; the whole map by default."},
    WALL_FIELDS(fov_input, walls, "sight"),
    {"ignore_start", FIELD_FLAG, WALLS_OFFSET(fov_input, walls, filter.ignore_start),
     .help = "Treat the tile that holds a viewer as open for that viewer."},
    {0},
};

static const field viewer_fields[] = {VIEWER_FIELDS, {0}};

static bool refuse_range(call *c, double range) {
    gs_vec2 size = gs_map_describe(c->map)->tile_size;
    return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "range",
                            "'range' must be from 0 to %.16g (%d tiles of this map), not %.16g",
                            GS_MAX_VIEW_RANGE * (size.x < size.y ? size.x : size.y),
                            GS_MAX_VIEW_RANGE, range);
}

static bool make_viewer(call *c, const viewer_input *in, gs_viewer *viewer, gs_rect *bounds) {
    if (!in->has_at)
        return problem_in_field(c->problem, PROBLEM_MISSING_FIELD, "at",
                                "'at' is required: where the viewer is, in world units");
    if (!in->has_range)
        return problem_in_field(c->problem, PROBLEM_MISSING_FIELD, "range",
                                "'range' is required: how far the viewer sees, in world units");
    *viewer = (gs_viewer){.at = in->at,
                          .range = in->range,
                          .uses_heights = heights_of(c->map, &in->heights) != NULL,
                          .heights = in->heights.ends};
    return gs_fov_bounds(c->map, viewer, bounds) == GS_OK || refuse_range(c, in->range);
}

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
    if (!make_viewer(c, &in->viewer, &viewer, &bounds))
        return QUERY_REFUSED;
    if (writer_is_raw(c->out))
        return answer_bitmap(c, in, &viewer, 1);
    gs_bitmap seen = {.rect = in->rect.width ? in->rect : bounds};
    query_outcome outcome = look(c, in, &viewer, 1, &seen);
    if (outcome == QUERY_ANSWERED)
        write_tiles(c, &seen);
    return outcome;
}

static bool check_team(call *c, const fov_input *in) {
    if (in->viewer.has_at)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "at",
                                "give either 'at' or 'viewers', not both");
    gs_rect bounds;
    if (gs_fov_bounds(c->map, &(gs_viewer){.range = in->viewer.range}, &bounds) != GS_OK)
        return refuse_range(c, in->viewer.range);
    return in->viewers->count <= MAX_VIEWERS ||
           problem_in_field(c->problem, PROBLEM_BODY_TOO_LARGE, "viewers",
                            "a request may have at most %d viewers, not %u", MAX_VIEWERS,
                            in->viewers->count);
}

static bool read_viewers(call *c, const fov_input *in, gs_viewer *viewers) {
    size_t i = 0;
    for (const input_value *item = in->viewers->first; item; item = item->next, i++) {
        viewer_input own = in->viewer;
        binder b = binder_for(c, viewer_fields, &own);
        gs_rect bounds = {0};
        if (!bind_object(&b, item, NULL) || !make_viewer(c, &own, &viewers[i], &bounds))
            return problem_within(c->problem, "viewers", i);
    }
    return gs_meter_add(&c->meter, i * WORK_OF_A_BOUND_VIEWER);
}

static query_outcome run(call *c, const void *input) {
    const fov_input *in = input;
    if (!in->viewers)
        return answer_one(c, in);
    if (!check_team(c, in))
        return QUERY_REFUSED;
    gs_viewer *viewers = call_allocate(c, in->viewers->count, sizeof *viewers);
    if (!viewers || !read_viewers(c, in, viewers))
        return QUERY_REFUSED;
    return answer_bitmap(c, in, viewers, in->viewers->count);
}

static const reply_member reply[] = {
    {"tiles", SCHEMA_ARRAY(SCHEMA_TILE), "With at: the tiles in view, row by row.", true},
    {"width", SCHEMA_INTEGER, "With viewers: the bitmap's width in tiles.", true},
    {"height", SCHEMA_INTEGER, "With viewers: the bitmap's height in tiles.", true},
    {"bitmap", SCHEMA_STRING,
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
    .objects = (const named_fields[]){{"Viewer", viewer_fields}, {0}},
    .offers_raw_reply = true,
    .run = run,
};
