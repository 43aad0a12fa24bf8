#include "query/parts/body_fields.h"
#include "query/parts/hits.h"
#include "query/parts/motion_fields.h"
#include "query/parts/walls.h"

typedef struct move_input {
    gs_point from, to;
    body_input body;
    gs_response response;
    double skin, max_distance;
    bool has_max_distance;
    walls_input walls;
} move_input;

const char *const response_names[] = {[GS_RESPONSE_SLIDE] = "slide",
                                      [GS_RESPONSE_STOP] = "stop",
                                      [GS_RESPONSE_BOUNCE] = "bounce",
                                      NULL};

static const field fields[] = {
    SEGMENT_FIELDS(move_input),
    BODY_FIELDS(move_input, body),
    RESPONSE_FIELDS(move_input),
    {"max_distance", FIELD_NUMBER, offsetof(move_input, max_distance),
     "Go at most this far towards the end, in world units.", .max = LONGEST_MOVE,
     .given = GIVEN(move_input, has_max_distance)},
    WALL_FIELDS(move_input, walls, NULL),
    {0},
};

static void write_answer(call *c, const gs_moved *moved) {
    WRITE_KEY(c->out, "position");
    if (moved->stuck)
        write_null(c->out);
    else
        write_point(c->out, c->map, moved->position);
    WRITE_KEY(c->out, "contacts");
    write_begin_list(c->out);
    for (size_t i = 0; i < moved->contact_count; i++)
        hit_write(c, &moved->contacts[i]);
    write_end_list(c->out);
    WRITE_KEY(c->out, "pushed_out");
    write_flag(c->out, moved->pushed_out);
}

static query_outcome run(call *c, const void *input) {
    const move_input *in = input;
    gs_motion motion = {.from = in->from,
                        .to = in->has_max_distance && in->max_distance == 0 ? in->from : in->to,
                        .response = in->response,
                        .skin = in->skin,
                        .max_distance = in->max_distance};
    gs_body body;
    walls w;
    if (!body_of(c, &in->body, &body) || !body_check_reach(c, "skin", in->skin) ||
        !walls_of(c, &in->walls, &w))
        return QUERY_REFUSED;
    gs_moved moved;
    gs_status status = gs_move(w.map, &body, &motion, &w.filter, &moved);
    if (status == GS_OK)
        write_answer(c, &moved);
    return call_outcome(c, "from", status);
}

static const reply_member reply[] = {
    {"position", SCHEMA_OR_NULL(SCHEMA_POINT),
     "Where the mover ends, and fits. Null if it starts in a wall with no free place in reach.",
     false},
    {"contacts", SCHEMA_ARRAY(SCHEMA_HIT), "The walls that it met, in order.", false},
    {"pushed_out", SCHEMA_BOOLEAN, "Whether it first had to be pushed out of a wall.", false},
    {0},
};

const query query_move = {
    .name = "move",
    .summary = "Move as far as the walls allow: slide, stop or bounce.",
    .fields = fields,
    .input_size = sizeof(move_input),
    .reply = reply,
    .run = run,
};
