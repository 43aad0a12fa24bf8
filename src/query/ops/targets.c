/* Who can shoot whom. */
#include <gridsweep/targets.h>

#include <float.h>

#include "query/parts/walls.h"
#include "query/query.h"

enum {
    MAX_UNITS = 1 << 18,
    LIKELY_WORK_OF_A_UNIT = 100,
    WORK_OF_A_WRITTEN_UNIT = 12
};

typedef struct targets_input {
    column at, team, range, height, obstacle;
    bool seen_by;
    walls_input walls;
} targets_input;

static const field fields[] = {
    {"at", FIELD_POINT, offsetof(targets_input, at), "Where each unit is, in world units.",
     .required = true, .most_entries = MAX_UNITS},
    {"team", FIELD_INTEGER, offsetof(targets_input, team),
     "Each unit's team. Here a team opens no gates.", .required = true, .max = GS_MAX_TEAMS - 1,
     .most_entries = MAX_UNITS},
    {"range", FIELD_NUMBER, offsetof(targets_input, range), "How far each sees, in world units.",
     .required = true, .max = DBL_MAX, .most_entries = MAX_UNITS},
    {"height", FIELD_HEIGHT, offsetof(targets_input, height),
     "Each unit's height above the ground, for looking and for being seen. With it, high ground "
     "blocks too.",
     .max = GS_MAX_COORDINATE, .most_entries = MAX_UNITS},
    {"obstacle", FIELD_NAME, offsetof(targets_input, obstacle),
     "The id of the building that each unit is, or null. It hides neither what the unit sees nor "
     "the unit itself.",
     .most_entries = MAX_UNITS, .allows_null = true},
    LAYER_FIELD(targets_input, walls, "sight"),
    CORNERS_FIELD(targets_input, walls),
    {"seen_by", FIELD_FLAG, offsetof(targets_input, seen_by),
     .help = "Add which teams see each unit."},
    {0},
};

static query_outcome run(call *c, const void *input) {
    const targets_input *in = input;
    const size_t count = in->at.count;
    uint8_t *teams = call_allocate(c, count, sizeof *teams);
    int32_t *targets = call_allocate(c, count, sizeof *targets);
    uint32_t *seen_by = in->seen_by ? call_allocate(c, count, sizeof *seen_by) : NULL;
    walls w;
    if (!teams || !targets || (in->seen_by && !seen_by) || !walls_of(c, &in->walls, &w))
        return QUERY_REFUSED;
    for (size_t i = 0; i < count; i++)
        teams[i] = (uint8_t)((const int64_t *)in->team.entries)[i];

    const gs_combatants units = {.count = count,
                                 .at = in->at.entries,
                                 .teams = teams,
                                 .ranges = in->range.entries,
                                 .heights = in->height.entries,
                                 .obstacles = in->obstacle.entries,
                                 .simd = c->simd};
    gs_status status = gs_targets(w.map, &units, &w.filter, c->scratch, targets, seen_by);
    if (status != GS_OK)
        return call_outcome(c, "at", status);
    gs_meter_add(&c->meter, (uint64_t)count * WORK_OF_A_WRITTEN_UNIT);
    WRITE_KEY(c->out, "target");
    write_column(c->out, c->map, COLUMN_INTEGERS, targets, count);
    if (in->seen_by) {
        WRITE_KEY(c->out, "seen_by");
        write_column(c->out, c->map, COLUMN_BITS, seen_by, count);
    }
    return QUERY_ANSWERED;
}

static const reply_member reply[] = {
    {"target", SCHEMA_COLUMN(SCHEMA_INTEGER, "Int32Array"),
     "For each unit, the index of the nearest unit of another team that is within its range and in "
     "its sight, the lowest of equals; or -1.",
     false},
    {"seen_by", SCHEMA_COLUMN(SCHEMA_INTEGER, "Uint32Array"),
     "With seen_by: for each unit, bit n is set if a unit of team n, not its own, sees it.", true},
    {0},
};

const query query_targets = {
    .name = "targets",
    .summary = "Who can shoot whom: each unit's nearest enemy in sight.",
    .fields = fields,
    .input_size = sizeof(targets_input),
    .reply = reply,
    .work_of_a_unit = LIKELY_WORK_OF_A_UNIT,
    .run = run,
};
