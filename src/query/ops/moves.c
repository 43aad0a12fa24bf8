#include "query/parts/body_fields.h"
#include "query/parts/hits.h"
#include "query/parts/motion_fields.h"
#include "query/parts/walls.h"
#include "support/limits.h"

enum {
    WORK_OF_A_MOVE = 40 /* at least */
};

typedef struct moves_input {
    column from, to, box, radius, max_distance;
    gs_response response;
    double skin;
    walls_input walls;
} moves_input;

static const field fields[] = {
    {"from", FIELD_POINT, offsetof(moves_input, from), "Each mover's start, in world units.",
     .required = true, .most_entries = LIMIT_MOVES},
    {"to", FIELD_POINT, offsetof(moves_input, to), "Where each is heading, in world units.",
     .required = true, .most_entries = LIMIT_MOVES},
    {"box", FIELD_NUMBER, offsetof(moves_input, box),
     "The movers are boxes of this full width and height, in world units.", .count = 2,
     .most_entries = LIMIT_MOVES},
    {"radius", FIELD_NUMBER, offsetof(moves_input, radius),
     "The movers are circles of this radius, in world units.", .most_entries = LIMIT_MOVES},
    {"max_distance", FIELD_NUMBER, offsetof(moves_input, max_distance),
     "Go at most this far, in world units.", .max = LONGEST_MOVE, .most_entries = LIMIT_MOVES},
    RESPONSE_FIELDS(moves_input),
    WALL_FIELDS(moves_input, walls, NULL),
    {0},
};

static bool read_body(call *c, const moves_input *in, size_t index, gs_body *body) {
    const double *boxes = in->box.entries, *radii = in->radius.entries;
    body_input size = {.has_box = boxes, .has_radius = radii, .radius = radii ? radii[index] : 0};
    if (boxes)
        memcpy(size.box, &boxes[2 * index], sizeof size.box);
    return body_of(c, &size, body);
}

static bool read_bodies(call *c, const moves_input *in, gs_motions *motions) {
    const column *sizes = in->box.entries ? &in->box : &in->radius;
    if (!sizes->entries || !sizes->count)
        return true;
    motions->shares_body = sizes->is_single || (in->box.entries && in->radius.entries);
    size_t count = motions->shares_body ? 1 : sizes->count;
    gs_body *bodies = call_allocate(c, count, sizeof *bodies);
    motions->bodies = bodies;
    for (size_t i = 0; bodies && i < count; i++)
        if (!read_body(c, in, i, &bodies[i]))
            return !motions->shares_body &&
                   problem_within(c->problem, in->box.entries ? "box" : "radius", i);
    return bodies != NULL;
}

/* To the library a `max_distance` of 0 is no limit; here it means to stand still. */
static bool hold_still(call *c, gs_motions *motions) {
    gs_point *to = NULL;
    for (size_t i = 0; motions->max_distances && i < motions->count; i++) {
        if (motions->max_distances[i] > 0)
            continue;
        if (!to) {
            to = call_allocate(c, motions->count, sizeof *to);
            if (!to)
                return false;
            motions->to = memcpy(to, motions->to, motions->count * sizeof *to);
        }
        to[i] = motions->from[i];
    }
    return true;
}

static bool write_answer(call *c, const gs_move_end *ends, size_t count) {
    gs_point *positions = call_allocate(c, count, sizeof *positions);
    int32_t *contacts = call_allocate(c, count, sizeof *contacts);
    uint8_t *pushed_out = call_allocate(c, count, sizeof *pushed_out);
    if (!positions || !contacts || !pushed_out ||
        !gs_meter_add(&c->meter, (uint64_t)count * WORK_OF_A_WRITTEN_POINT))
        return false;
    for (size_t i = 0; i < count; i++) {
        positions[i] = ends[i].stuck ? NO_POINT : ends[i].position;
        contacts[i] = ends[i].contact_count;
        pushed_out[i] = ends[i].pushed_out;
    }
    WRITE_KEY(c->out, "position");
    write_column(c->out, c->map, COLUMN_POINTS, positions, count);
    WRITE_KEY(c->out, "contacts");
    write_column(c->out, c->map, COLUMN_INTEGERS, contacts, count);
    WRITE_KEY(c->out, "pushed_out");
    write_column(c->out, c->map, COLUMN_FLAGS, pushed_out, count);
    return true;
}

static query_outcome run(call *c, const void *input) {
    const moves_input *in = input;
    gs_motions motions = {.count = in->from.count,
                          .from = in->from.entries,
                          .to = in->to.entries,
                          .max_distances = in->max_distance.entries,
                          .response = in->response,
                          .skin = in->skin};
    walls w;
    gs_move_end *ends = call_allocate(c, motions.count, sizeof *ends);
    if (!ends || !read_bodies(c, in, &motions) || !body_check_reach(c, "skin", in->skin) ||
        !hold_still(c, &motions) || !walls_of(c, &in->walls, &w))
        return QUERY_REFUSED;
    gs_status status = gs_moves(w.map, &motions, &w.filter, ends, NULL);
    if (status == GS_OK && !write_answer(c, ends, motions.count))
        return QUERY_REFUSED;
    return call_outcome(c, "from", status);
}

static const reply_member reply[] = {
    {"position", SCHEMA_COLUMN(SCHEMA_OR_NULL(SCHEMA_POINT), "Float64Array"),
     "Where each mover ends, and fits. Null if it starts in a wall with no free place in reach.",
     false},
    {"contacts", SCHEMA_COLUMN(SCHEMA_INTEGER, "Int32Array"), "How many walls each met.", false},
    {"pushed_out", SCHEMA_COLUMN(SCHEMA_BOOLEAN, "Uint8Array"),
     "Whether each first had to be pushed out of a wall.", false},
    {0},
};

const query query_moves = {
    .name = "moves",
    .summary = "Many moves at once, in columns, with the answers of move.",
    .fields = fields,
    .input_size = sizeof(moves_input),
    .reply = reply,
    .work_of_a_unit = WORK_OF_A_MOVE + WORK_OF_A_WRITTEN_POINT,
    .run = run,
};
