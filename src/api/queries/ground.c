#include <gridsweep/ground.h>

#include <math.h>

#include "api/body_work.h"
#include "api/filter_fields.h"
#include "api/hits.h"
#include "api/tile_list.h"

typedef struct ground_input {
    gs_point from, to;
    int32_t z, step, skin;
    double fall;
    bool has_z, needs_z;
} ground_input;

static const field fields[] = {
    SEGMENT_FIELDS(ground_input),
    {"z", FIELD_HEIGHT, offsetof(ground_input, z), "How high the foot is.",
     .given = GIVEN(ground_input, has_z)},
    {"fall", FIELD_NUMBER, offsetof(ground_input, fall), "How far it drops if nothing stops it.",
     .given = GIVEN(ground_input, needs_z)},
    {"step", FIELD_HEIGHT, offsetof(ground_input, step),
     "Tops more than this above z are not stood on.", .max = GS_MAX_COORDINATE,
     .given = GIVEN(ground_input, needs_z)},
    {"skin", FIELD_HEIGHT, offsetof(ground_input, skin), "The foot rests this far above a top.",
     .max = GS_MAX_COORDINATE, .given = GIVEN(ground_input, needs_z)},
    {0},
};

static bool check(call *c, const ground_input *in) {
    if (in->needs_z && !in->has_z)
        return problem_in_field(c->problem, PROBLEM_MISSING_FIELD, "z",
                                "'z' is required with 'fall', 'step' or 'skin'");
    return in->fall >= 0 || problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "fall",
                                             "'fall' must not be negative; to rise, add to 'z'");
}

static bool run(call *c, const void *input) {
    const ground_input *in = input;
    /* Along a grid line, the tiles on both sides count. */
    uint64_t tiles = 2 * segment_tiles(c->map, in->from, in->to);
    if (!check(c, in) || !exchange_spend(c->exchange, tiles * WORK_OF_A_LISTED_TILE))
        return false;
    gs_foot foot = {.from = in->from,
                    .to = in->to,
                    .z = in->z,
                    .step = in->step,
                    .skin = in->skin,
                    .fall = llrint(fmin(in->fall, 2 * GS_MAX_COORDINATE) * GS_ONE)};
    gs_footing footing;
    JSON_LITERAL(c->out, "\"tiles\":[");
    gs_status status = gs_ground(c->map, &foot, tile_list_add, c->out, &footing);
    if (status != GS_OK)
        return call_refuse(c, "from", status);
    json_end_array(c->out);
    JSON_KEY(c->out, "height");
    if (footing.on_map)
        json_height(c->out, footing.height);
    else
        json_null(c->out);
    if (in->has_z) {
        JSON_KEY(c->out, "z");
        json_height(c->out, footing.z);
        JSON_KEY(c->out, "landed");
        json_bool(c->out, footing.landed);
    }
    return true;
}

static const reply_member reply[] = {
    {"tiles", SCHEMA_ARRAY(SCHEMA_TILE), "The tiles of the map under the line, in order.", false},
    {"height", SCHEMA_OR_NULL(SCHEMA_NUMBER), "Their highest top; null if there are none.", false},
    {"z", SCHEMA_NUMBER, "With z: how high the foot is after the fall.", true},
    {"landed", SCHEMA_BOOLEAN, "With z: whether it then stands on a top.", true},
    {0},
};

const query query_ground = {
    .name = "ground",
    .summary = "The tiles under a foot line, their highest top, and a fall onto it.",
    .fields = fields,
    .input_size = sizeof(ground_input),
    .reply = reply,
    .run = run,
};
