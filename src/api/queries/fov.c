/* One viewer's tiles, or a team's fog as a bitmap. */
#include <gridsweep/body.h>

#include <limits.h>

#include "api/query.h"
#include "api/sight_fields.h"
#include "support/base64.h"

enum {
    MAX_VIEWERS = 65536,
    WORK_OF_A_VIEWER = 1024,
    WORK_OF_A_TILE = 2,
    WORK_OF_A_LISTED_TILE = 16
};

typedef struct viewer_input {
    gs_point at;
    double range;
    bool has_at, has_range;
    heights_input heights;
} viewer_input;

typedef struct fov_input {
    viewer_input viewer; /* first, so that its fields' offsets hold here too */
    const cJSON *viewers;
    gs_rect rect;
    filter_input walls;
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
     .item_schema = SCHEMA_OBJECT},
    {"rect", FIELD_RECT, offsetof(fov_input, rect),
     .help = "The tiles to answer for; the whole map by default."},
    FILTER_FIELDS(fov_input, walls, "sight"),
    {"ignore_start", FIELD_FLAG, FILTER_OFFSET(fov_input, walls, filter.ignore_start),
     .help = "Treat the tile that holds a viewer as open for that viewer."},
    {0},
};

static const field viewer_fields[] = {VIEWER_FIELDS, {0}};

static uint64_t area_of(gs_rect rect) {
    return (uint64_t)rect.width * (uint64_t)rect.height;
}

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

/* With heights, the worst case is to follow the line to every tile. */
static uint64_t work_of(const call *c, const fov_input *in, const gs_viewer *viewer,
                        gs_rect bounds) {
    gs_filter filter = filter_of(&in->walls);
    uint64_t each = WORK_OF_A_TILE + gs_ignore_cost(c->map, &filter, bounds);
    if (viewer->uses_heights)
        each += (uint64_t)(bounds.width + bounds.height) / 4;
    return WORK_OF_A_VIEWER + each * area_of(bounds);
}

/* Fills `seen`, whose bits are kept in `bits`. */
static bool look(call *c, const fov_input *in, const gs_viewer *viewers, size_t count, buffer *bits,
                 gs_bitmap *seen) {
    size_t size = gs_bitmap_size(seen->rect);
    seen->bits = buffer_extend(bits, size);
    if (!seen->bits) {
        problem_out_of_memory(c->problem);
        return false;
    }
    memset(seen->bits, 0, size);
    gs_filter filter = filter_of(&in->walls);
    gs_status status = gs_fov(c->map, viewers, count, &filter, c->scratch, seen);
    return status == GS_OK || call_refuse(c, "viewers", status);
}

static bool answer_bitmap(call *c, const fov_input *in, const gs_viewer *viewers, size_t count,
                          uint64_t work) {
    const gs_map_def *def = gs_map_describe(c->map);
    gs_bitmap seen = {.rect = in->rect.width ? in->rect : (gs_rect){0, 0, def->width, def->height}};
    if (!exchange_spend(c->exchange, work + WORK_OF_A_TILE * gs_bitmap_size(seen.rect)))
        return false;
    if (c->accepts_bytes) {
        call_reply_bytes(c);
        return look(c, in, viewers, count, c->out, &seen);
    }
    buffer bits = {.allocator = c->scratch};
    bool looked = look(c, in, viewers, count, &bits, &seen);
    if (looked) {
        JSON_KEY(c->out, "width");
        json_integer(c->out, seen.rect.width);
        JSON_KEY(c->out, "height");
        json_integer(c->out, seen.rect.height);
        JSON_LITERAL(c->out, "\"bitmap\":\"");
        base64_append(c->out, bits.data, bits.length);
        buffer_append_text(c->out, "\"");
    }
    buffer_free(&bits);
    return looked;
}

static void write_tiles(buffer *out, const gs_bitmap *seen) {
    const gs_rect rect = seen->rect;
    const uint8_t *byte = seen->bits;
    JSON_KEY(out, "tiles");
    json_begin_array(out);
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width; x += CHAR_BIT)
            for (unsigned bits = *byte++; bits; bits &= bits - 1)
                json_tile(out, (gs_tile){x + __builtin_ctz(bits), y});
    json_end_array(out);
}

static bool answer_one(call *c, const fov_input *in) {
    gs_viewer viewer = {0};
    gs_rect bounds = {0};
    if (!make_viewer(c, &in->viewer, &viewer, &bounds))
        return false;
    uint64_t work = work_of(c, in, &viewer, bounds);
    if (c->accepts_bytes)
        return answer_bitmap(c, in, &viewer, 1, work);

    gs_bitmap seen = {.rect = in->rect.width ? in->rect : bounds};
    buffer bits = {.allocator = c->scratch};
    work += WORK_OF_A_LISTED_TILE * area_of(bounds) + WORK_OF_A_TILE * gs_bitmap_size(seen.rect);
    bool looked = exchange_spend(c->exchange, work) && look(c, in, &viewer, 1, &bits, &seen);
    if (looked)
        write_tiles(c->out, &seen);
    buffer_free(&bits);
    return looked;
}

static bool read_viewers(call *c, const fov_input *in, gs_viewer *viewers, uint64_t *work) {
    size_t i = 0;
    for (const cJSON *item = in->viewers->child; item; item = item->next, i++) {
        viewer_input own = in->viewer;
        binder b = {viewer_fields, &own, c->map, .problem = c->problem};
        gs_rect bounds = {0};
        if (!bind_object(&b, item, NULL) || !make_viewer(c, &own, &viewers[i], &bounds))
            return problem_within(c->problem, "viewers", i);
        *work += work_of(c, in, &viewers[i], bounds);
    }
    return true;
}

static bool answer_team(call *c, const fov_input *in) {
    if (in->viewer.has_at)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "at",
                                "give either 'at' or 'viewers', not both");
    gs_rect bounds;
    if (gs_fov_bounds(c->map, &(gs_viewer){.range = in->viewer.range}, &bounds) != GS_OK)
        return refuse_range(c, in->viewer.range);
    size_t count = (size_t)cJSON_GetArraySize(in->viewers);
    if (count > MAX_VIEWERS)
        return problem_in_field(c->problem, PROBLEM_BODY_TOO_LARGE, "viewers",
                                "a request may have at most %d viewers, not %zu", MAX_VIEWERS,
                                count);
    buffer list = {.allocator = c->scratch};
    gs_viewer *viewers = buffer_extend(&list, count * sizeof *viewers);
    if (!viewers)
        return problem_out_of_memory(c->problem);
    uint64_t work = 0;
    bool answered =
        read_viewers(c, in, viewers, &work) && answer_bitmap(c, in, viewers, count, work);
    buffer_free(&list);
    return answered;
}

static bool run(call *c, const void *input) {
    const fov_input *in = input;
    return in->viewers ? answer_team(c, in) : answer_one(c, in);
}

static const reply_member reply[] = {
    {"tiles", SCHEMA_ARRAY(SCHEMA_TILE), "With at: the tiles in view, row by row.", true},
    {"width", SCHEMA_INTEGER, "With viewers: the bitmap's width in tiles.", true},
    {"height", SCHEMA_INTEGER, "With viewers: the bitmap's height in tiles.", true},
    {"bitmap", SCHEMA_STRING,
     "With viewers: base64 of a bit for each tile, set if any of them sees it. Row-major, low bit "
     "first, rows padded to a byte. With Accept: " MEDIA_BYTES ", these bytes are the whole reply.",
     true},
    {0},
};

const query query_fov = {
    .name = "fov",
    .summary = "The tiles that a unit sees, or a team's fog of war.",
    .fields = fields,
    .input_size = sizeof(fov_input),
    .reply = reply,
    .run = run,
};
