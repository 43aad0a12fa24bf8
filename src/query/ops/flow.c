/* One search from the goals, read for a column of units, as a move range, or as a grid of costs. */
#include "query/derived/flow.h"

#include "query/parts/body_fields.h"
#include "query/parts/goals.h"
#include "query/parts/hits.h"

enum {
    MAX_UNITS = 1 << 18,
    MAX_GRID_TILES = 1 << 24,
    WORK_OF_A_UNIT = 256, /* about */
    WORK_OF_A_WRITTEN_COST = 64
};

typedef struct flow_input {
    column from;
    bool wants_tiles, wants_grid;
    gs_rect rect;
    double max_cost;
    bool has_max_cost;
    goals_input goals;
    body_input body;
    walls_input walls;
    costs_input costs;
} flow_input;

static const field fields[] = {
    {"from", FIELD_POINT, offsetof(flow_input, from), "Where each unit is, in world units.",
     .most_entries = MAX_UNITS},
    {"tiles", FIELD_FLAG, offsetof(flow_input, wants_tiles),
     .help = "In place of from: list the tiles within max_cost."},
    {"grid", FIELD_FLAG, offsetof(flow_input, wants_grid),
     .help = "In place of from: give the cost of every tile."},
    {"rect", FIELD_RECT, offsetof(flow_input, rect),
     .help = "With grid or tiles: the tiles to answer for; the whole map by default."},
    {"max_cost", FIELD_NUMBER, offsetof(flow_input, max_cost),
     "A way that is dearer than this counts as none.", .max = 1e18,
     .given = GIVEN(flow_input, has_max_cost)},
    GOAL_FIELDS(flow_input, goals),
    BODY_FIELDS(flow_input, body),
    WALL_FIELDS(flow_input, walls, NULL),
    USE_COSTS_FIELD(flow_input, costs),
    {0},
};

static bool check_form(call *c, const flow_input *in) {
    int forms = (in->from.entries != NULL) + in->wants_tiles + in->wants_grid;
    if (!forms)
        return problem_in_field(c->problem, PROBLEM_MISSING_FIELD, "from",
                                "'from' is required, unless 'tiles' or 'grid' is true");
    if (forms > 1)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD,
                                in->wants_grid ? "grid" : "tiles",
                                "give only one of 'from', 'tiles' and 'grid'");
    if (in->wants_tiles && !in->has_max_cost)
        return problem_in_field(c->problem, PROBLEM_MISSING_FIELD, "max_cost",
                                "'max_cost' is required with 'tiles': how far the range reaches");
    return !(in->from.entries && in->rect.width) ||
           problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "rect",
                            "'rect' goes with 'grid' or 'tiles', not with 'from'");
}

static bool choose_grid(call *c, gs_flow_query *asked) {
    const gs_map_def *def = gs_map_describe(c->map);
    if (!asked->rect.width)
        asked->rect = (gs_rect){0, 0, def->width, def->height};
    int32_t count = asked->rect.width * asked->rect.height;
    return count <= MAX_GRID_TILES ||
           problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "rect",
                            "a grid may have at most %d tiles, not %d: give a smaller 'rect'",
                            MAX_GRID_TILES, count);
}

static gs_status answer_units(call *c, const gs_flow *flow, const gs_flow_query *asked) {
    size_t count = asked->from_count;
    gs_heading *headings = call_allocate(c, count, sizeof *headings);
    double *costs = call_allocate(c, count, sizeof *costs);
    int32_t *goals = call_allocate(c, count, sizeof *goals);
    gs_point *next = call_allocate(c, count, sizeof *next);
    if (!headings || !costs || !goals || !next)
        return GS_ERROR_MEMORY;
    gs_meter_add(&c->meter, (uint64_t)count * (WORK_OF_A_WRITTEN_POINT + WORK_OF_A_WRITTEN_COST));
    gs_status status = gs_flow_read(flow, asked, headings);
    if (status != GS_OK)
        return status;
    for (size_t i = 0; i < count; i++) {
        costs[i] = headings[i].cost;
        goals[i] = headings[i].goal;
        next[i] = headings[i].next;
    }
    WRITE_KEY(c->out, "cost");
    write_column(c->out, c->map, COLUMN_COSTS, costs, count);
    WRITE_KEY(c->out, "goal");
    write_column(c->out, c->map, COLUMN_INTEGERS, goals, count);
    WRITE_KEY(c->out, "next");
    write_column(c->out, c->map, COLUMN_POINTS, next, count);
    return GS_OK;
}

static bool write_tile_and_cost(void *context, gs_tile tile, double cost) {
    call *c = context;
    write_begin_list(c->out);
    write_integer(c->out, tile.x);
    write_integer(c->out, tile.y);
    write_rounded(c->out, cost);
    write_end_list(c->out);
    return gs_meter_add(&c->meter, WORK_OF_A_WRITTEN_TILE + WORK_OF_A_WRITTEN_COST) &&
           !c->out.out->failure;
}

static gs_status answer_tiles(call *c, const gs_flow *flow, const gs_flow_query *asked) {
    WRITE_KEY(c->out, "tiles");
    write_begin_list(c->out);
    gs_status status = gs_flow_visit(flow, asked, write_tile_and_cost, c);
    write_end_list(c->out);
    return status;
}

static void make_little_endian(float *numbers, size_t count) {
    for (size_t i = 0; __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        bits = __builtin_bswap32(bits);
        memcpy(&numbers[i], &bits, sizeof bits);
    }
}

static gs_status answer_grid(call *c, const gs_flow *flow, const gs_flow_query *asked) {
    size_t count = (size_t)asked->rect.width * (size_t)asked->rect.height;
    float *costs = call_allocate(c, count, sizeof *costs);
    if (!costs)
        return GS_ERROR_MEMORY;
    gs_status status = gs_flow_read_costs(flow, asked, costs);
    if (status != GS_OK)
        return status;
    make_little_endian(costs, count);
    WRITE_KEY(c->out, "width");
    write_integer(c->out, asked->rect.width);
    WRITE_KEY(c->out, "height");
    write_integer(c->out, asked->rect.height);
    WRITE_KEY(c->out, "costs");
    write_metered_bytes(c->out, costs, count * sizeof *costs, &c->meter);
    return GS_OK;
}

static query_outcome run(call *c, const void *input) {
    const flow_input *in = input;
    /* To the library no units means the whole map, so an empty column asks for a cost of 0. */
    bool is_empty = in->from.entries && !in->from.count;
    gs_flow_query asked = {.ignore_costs = costs_are_ignored(&in->costs),
                           .from = in->from.entries,
                           .from_count = in->from.entries ? in->from.count : 0,
                           .rect = in->rect,
                           .has_max_cost = in->has_max_cost || is_empty,
                           .max_cost = is_empty ? 0 : in->max_cost,
                           .costs_only = !in->from.entries,
                           .simd = c->simd};
    walls w;
    if (!check_form(c, in) || (in->wants_grid && !choose_grid(c, &asked)) ||
        !goals_of(c, &in->goals, &asked.goals) || !body_of(c, &in->body, &asked.body) ||
        !call_expect(c, (uint64_t)asked.from_count * WORK_OF_A_UNIT) ||
        !walls_of(c, &in->walls, &w))
        return QUERY_REFUSED;
    asked.filter = w.filter;
    const gs_flow *flow = NULL;
    gs_status status = flow_for(c, &w, &asked, &flow);
    if (status == GS_OK)
        status = in->wants_grid    ? answer_grid(c, flow, &asked)
                 : in->wants_tiles ? answer_tiles(c, flow, &asked)
                                   : answer_units(c, flow, &asked);
    gs_flow_release(flow);
    return call_outcome(c, "from", status);
}

static const reply_member reply[] = {
    {"cost", SCHEMA_COLUMN(SCHEMA_OR_NULL(SCHEMA_NUMBER), "Float64Array"),
     "With from: what each unit's way costs. Null if it has none within max_cost.", true},
    {"goal", SCHEMA_COLUMN(SCHEMA_INTEGER, "Int32Array"),
     "With from: the index of the goal that each way leads to, or -1.", true},
    {"next", SCHEMA_COLUMN(SCHEMA_POINT, "Float64Array"),
     "With from: a point well ahead on each way, to which sweep is clear. A unit that has arrived, "
     "or has no way, gets its own place.",
     true},
    {"tiles", SCHEMA_ARRAY(SCHEMA_TUPLE(SCHEMA_NUMBER, 3)),
     "With tiles: column, row and cost of each tile within max_cost, row by row.", true},
    {"width", SCHEMA_INTEGER, "With grid: its width in tiles.", true},
    {"height", SCHEMA_INTEGER, "With grid: its height in tiles.", true},
    {"costs", SCHEMA_BYTES,
     "With grid: base64 of a little-endian float32 for each tile, row-major; infinity for no way.",
     true},
    {0},
};

const query query_flow = {
    .name = "flow",
    .summary = "One search from a goal, for any number of units, a move range or a grid of costs.",
    .fields = fields,
    .input_size = sizeof(flow_input),
    .reply = reply,
    .is_a_search = true,
    .run = run,
};
