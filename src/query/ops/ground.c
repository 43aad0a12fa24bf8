#include <gridsweep/ground.h>

#include <math.h>

#include "query/parts/hits.h"
#include "query/parts/walls.h"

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

static query_outcome run(call *c, const void *input) {
    const ground_input *in = input;
    if (!check(c, in))
        return QUERY_REFUSED;
    gs_foot foot = {.from = in->from,
                    .to = in->to,
                    .z = in->z,
                    .step = in->step,
                    .skin = in->skin,
                    .fall = llrint(fmin(in->fall, 2 * GS_MAX_COORDINATE) * GS_ONE),
                    .meter = &c->meter};
    gs_footing footing;
    WRITE_KEY(c->out, "tiles");
    write_begin_list(c->out);
    gs_status status = gs_ground(c->map, &foot, tile_write_next, c, &footing);
    if (status != GS_OK)
        return call_outcome(c, "from", status);
    write_end_list(c->out);
    WRITE_KEY(c->out, "height");
    if (footing.on_map)
        write_height(c->out, footing.height);
    else
        write_null(c->out);
    if (in->has_z) {
        WRITE_KEY(c->out, "z");
        write_height(c->out, footing.z);
        WRITE_KEY(c->out, "landed");
        write_flag(c->out, footing.landed);
    }
    return QUERY_ANSWERED;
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
