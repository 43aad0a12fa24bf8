#include "query/edits.h"

#include <gridsweep/costs.h>
#include <gridsweep/teams.h>

#include <stdio.h>

#include "query/bind/field_value.h"
#include "support/limits.h"

typedef struct edit_input {
    gs_edit edit;
    bool has_rect;
    const input_value *tiles, *cost, *open_to;
    /* A gs_edit sets one cost, so a fill becomes an edit for each different one. */
    struct {
        uint8_t cost;
        gs_layers layers;
    } costs[GS_MAX_LAYERS];
    int cost_count;
} edit_input;

#define AT(member) offsetof(edit_input, member)
#define RECT_HELP "x, y, width and height, in tiles."
#define SCHEMA_COSTS                                                                               \
    "{\"type\":\"object\",\"additionalProperties\":{\"type\":\"integer\",\"minimum\":1,"           \
    "\"maximum\":255}}"
#define SCHEMA_TEAM "{\"type\":\"integer\",\"minimum\":0,\"maximum\":31}"

static const field fill_fields[] = {
    {"rect", FIELD_RECT, AT(edit.rect), RECT_HELP, .given = GIVEN(edit_input, has_rect)},
    {"tiles", FIELD_LIST, AT(tiles), "Single tiles, in place of rect.",
     .schema = SCHEMA_ARRAY(SCHEMA_TILE)},
    {"blocks", FIELD_LAYERS, AT(edit.blocks), "The layers that the terrain is to block.",
     .given = GIVEN(edit_input, edit.sets_blocks)},
    {"height", FIELD_HEIGHT, AT(edit.height), "The terrain's new height.",
     .given = GIVEN(edit_input, edit.sets_height)},
    {"cost", FIELD_VALUE, AT(cost), "The tiles' new cost on each layer that is named.",
     .schema = SCHEMA_COSTS},
    {0},
};

static const field place_fields[] = {
    {"id", FIELD_NAME, AT(edit.id), "The obstacle's name.", .required = true},
    {"rect", FIELD_RECT, AT(edit.rect), RECT_HELP, .required = true},
    {"blocks", FIELD_LAYERS, AT(edit.blocks), "The layers that it blocks; all by default.",
     .given = GIVEN(edit_input, edit.sets_blocks)},
    {"open_to", FIELD_VALUE, AT(open_to), "The teams for which it is absent; none by default.",
     .schema = SCHEMA_ARRAY(SCHEMA_TEAM)},
    {0},
};

static const field remove_fields[] = {
    {"id", FIELD_NAME, AT(edit.id), "The obstacle's name.", .required = true},
    {0},
};

const field edit_list_fields[] = {
    {"edits", FIELD_LIST, 0, "The edits, applied in order, all or none.", .required = true,
     .schema = SCHEMA_ARRAY(SCHEMA_EDIT)},
    {0},
};

const named_fields edit_ops[] = {
    [GS_EDIT_FILL] = {"fill", fill_fields},
    [GS_EDIT_PLACE] = {"place", place_fields},
    [GS_EDIT_REMOVE] = {"remove", remove_fields},
    {0},
};

static bool add(edit_list *list, call *c, const gs_edit *edit, uint32_t source) {
    if (list->count++ == LIMIT_EDITS)
        return problem_set(c->problem, PROBLEM_BODY_TOO_LARGE,
                           "a list may have at most %zu edits, counting each of their tiles",
                           LIMIT_EDITS);
    buffer_append(&list->edit_memory, edit, sizeof *edit);
    buffer_append(&list->sources, &source, sizeof source);
    list->edits = (const void *)list->edit_memory.data;
    return !(list->edit_memory.failure || list->sources.failure) ||
           problem_out_of_memory(c->problem);
}

static bool is_index_below(double number, int32_t size) {
    return number >= 0 && number < size && number == (int32_t)number;
}

static bool add_with_costs(edit_list *list, call *c, const edit_input *in, uint32_t source) {
    gs_edit edit = in->edit;
    if (!in->cost_count)
        return add(list, c, &edit, source);
    for (int i = 0; i < in->cost_count; i++) {
        edit.cost = in->costs[i].cost;
        edit.cost_layers = in->costs[i].layers;
        if (!add(list, c, &edit, source))
            return false;
        edit.sets_blocks = edit.sets_height = false;
    }
    return true;
}

static bool read_costs(binder *b, edit_input *in) {
    static const field a_layer = {.kind = FIELD_LAYER};
    static const field a_cost = {.kind = FIELD_INTEGER, .min = 1, .max = GS_MAX_COST};
    if (in->cost->kind != VALUE_OBJECT)
        return problem_in_field(b->problem, PROBLEM_INVALID_FIELD, "cost",
                                "'cost' must be an object of layers, as in {\"%s\": 4}",
                                gs_map_describe(b->map)->layer_names[0]);
    unsigned named = 0;
    for (const input_value *member = in->cost->first; member; member = member->next) {
        const input_value key = {VALUE_TEXT, .text = member->name};
        int layer;
        if (!field_value_store(b, &a_layer, &(field_value){"cost", .given = &key}, &layer))
            return false;
        char name[sizeof "cost." + GS_MAX_NAME];
        snprintf(name, sizeof name, "cost.%s", member->name);
        if (named >> layer & 1)
            return problem_in_field(b->problem, PROBLEM_REPEATED_FIELD, name,
                                    "'%s' is given more than once", name);
        named |= 1U << layer;
        int64_t cost;
        if (!field_value_store(b, &a_cost, &(field_value){name, .given = member}, &cost))
            return false;
        int i = 0;
        while (i < in->cost_count && in->costs[i].cost != cost)
            i++;
        in->cost_count += i == in->cost_count;
        in->costs[i].cost = (uint8_t)cost;
        in->costs[i].layers |= (gs_layers)(1U << layer);
    }
    return true;
}

static bool read_teams(call *c, edit_input *in) {
    double teams[GS_MAX_TEAMS];
    size_t count = in->open_to->count;
    if (count > GS_MAX_TEAMS || !value_read_numbers(in->open_to, teams, count))
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "open_to",
                                "'open_to' must be a list of up to %d teams, as in [0, 2]",
                                GS_MAX_TEAMS);
    for (size_t i = 0; i < count; i++) {
        if (!is_index_below(teams[i], GS_MAX_TEAMS)) {
            problem_set(c->problem, PROBLEM_INVALID_FIELD, "%s", gs_status_text(GS_ERROR_TEAM));
            return problem_within(c->problem, "open_to", i);
        }
        in->edit.open_to |= 1U << (int)teams[i];
    }
    return true;
}

static bool add_tiles(edit_list *list, call *c, edit_input *in, uint32_t source) {
    const gs_map_def *def = gs_map_describe(c->map);
    size_t index = 0;
    for (const input_value *tile = in->tiles->first; tile; tile = tile->next, index++) {
        double at[2];
        if (!value_read_numbers(tile, at, 2) || !is_index_below(at[0], def->width) ||
            !is_index_below(at[1], def->height)) {
            problem_set(c->problem, PROBLEM_INVALID_FIELD,
                        "a tile must be [column, row] within the map, which is %d x %d tiles",
                        def->width, def->height);
            return problem_within(c->problem, "tiles", index);
        }
        in->edit.rect = (gs_rect){(int32_t)at[0], (int32_t)at[1], 1, 1};
        if (!add_with_costs(list, c, in, source))
            return false;
    }
    return true;
}

static bool read_edit(edit_list *list, call *c, const input_value *item, uint32_t source) {
    const char *name = value_member_text(item, "op");
    const named_fields *op = edit_ops;
    while (name && op->name && strcmp(op->name, name) != 0)
        op++;
    if (!name || !op->name)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "op",
                                "an edit is an object whose 'op' is fill, place or remove");

    edit_input in = {.edit.op = (gs_edit_op)(op - edit_ops)};
    binder b = binder_for(c, op->fields, &in);
    if (!bind_object(&b, item, "op") || !bind_finish(&b))
        return false;
    if (in.edit.op == GS_EDIT_FILL && in.has_rect == (in.tiles != NULL))
        return problem_in_field(c->problem,
                                in.has_rect ? PROBLEM_INVALID_FIELD : PROBLEM_MISSING_FIELD, "rect",
                                "a fill takes either 'rect' or 'tiles'");
    if ((in.cost && !read_costs(&b, &in)) || (in.open_to && !read_teams(c, &in)))
        return false;
    return in.tiles ? add_tiles(list, c, &in, source) : add_with_costs(list, c, &in, source);
}

bool edit_list_read(edit_list *list, call *c, const input_value *items) {
    const buffer empty = {.allocator = c->scratch};
    *list = (edit_list){.edit_memory = empty, .sources = empty};
    uint32_t index = 0;
    for (const input_value *item = items->first; item; item = item->next, index++)
        if (!read_edit(list, c, item, index))
            return problem_within(c->problem, "edits", index);
    return true;
}

void edit_list_free(edit_list *list) {
    buffer_free(&list->edit_memory);
    buffer_free(&list->sources);
}

void edit_list_blame(const edit_list *list, size_t failed, problem *p) {
    if (p->code == PROBLEM_INVALID_FIELD && failed < list->count)
        problem_within(p, "edits", ((const uint32_t *)(const void *)list->sources.data)[failed]);
}

static query_outcome apply(const edit_list *list, call *c, const gs_map **edited) {
    size_t failed = 0;
    gs_status status =
        gs_map_edit_metered(c->map, list->edits, list->count, &c->meter, edited, &failed);
    if (status == GS_OK || status == GS_ERROR_STOPPED || status == GS_ERROR_MEMORY)
        return call_outcome(c, "edits", status);
    problem_set(c->problem, PROBLEM_INVALID_FIELD, "%s", gs_status_text(status));
    edit_list_blame(list, failed, c->problem);
    return QUERY_REFUSED;
}

query_outcome edits_try(call *c, const input_value *items, const gs_map **edited) {
    const uint64_t work_before = c->meter.work;
    edit_list list;
    *edited = NULL;
    query_outcome outcome =
        edit_list_read(&list, c, items) ? apply(&list, c, edited) : QUERY_REFUSED;
    edit_list_free(&list);
    outcome = call_settle(c, work_before, outcome);
    if (outcome != QUERY_ANSWERED) {
        gs_map_release(*edited);
        *edited = NULL;
    }
    return outcome;
}
