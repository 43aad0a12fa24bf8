#include "api/edits.h"

#include "support/limits.h"

typedef struct edit_input {
    gs_edit edit;
    bool has_rect;
    const cJSON *tiles;
} edit_input;

#define AT(member) offsetof(edit_input, member)
#define RECT_HELP "x, y, width and height, in tiles."

static const field fill_fields[] = {
    {"rect", FIELD_RECT, AT(edit.rect), RECT_HELP, .given = GIVEN(edit_input, has_rect)},
    {"tiles", FIELD_LIST, AT(tiles), "Single tiles, in place of rect.", .item_schema = SCHEMA_TILE},
    {"blocks", FIELD_LAYERS, AT(edit.blocks), "The layers that the terrain is to block.",
     .given = GIVEN(edit_input, edit.sets_blocks)},
    {"height", FIELD_HEIGHT, AT(edit.height), "The terrain's new height.",
     .given = GIVEN(edit_input, edit.sets_height)},
    {0},
};

static const field place_fields[] = {
    {"id", FIELD_NAME, AT(edit.id), "The obstacle's name.", .required = true},
    {"rect", FIELD_RECT, AT(edit.rect), RECT_HELP, .required = true},
    {"blocks", FIELD_LAYERS, AT(edit.blocks), "The layers that it blocks; all by default.",
     .given = GIVEN(edit_input, edit.sets_blocks)},
    {0},
};

static const field remove_fields[] = {
    {"id", FIELD_NAME, AT(edit.id), "The obstacle's name.", .required = true},
    {0},
};

const edit_op edit_ops[] = {
    [GS_EDIT_FILL] = {"fill", fill_fields},
    [GS_EDIT_PLACE] = {"place", place_fields},
    [GS_EDIT_REMOVE] = {"remove", remove_fields},
    {0},
};

typedef struct edit_list {
    exchange *exchange;
    buffer edits;   /* of gs_edit */
    buffer sources; /* of uint32_t: the index in the request of each, as `tiles` gives several */
    size_t count, obstacles;
} edit_list;

/* Each block of 64 x 64 tiles that an edit touches costs a pass over the obstacles there. */
static uint64_t work_on(const edit_list *list, gs_rect rect) {
    uint64_t width = (uint64_t)rect.width, height = (uint64_t)rect.height;
    uint64_t nearby =
        list->obstacles < GS_MAX_OBSTACLES_NEARBY ? list->obstacles : GS_MAX_OBSTACLES_NEARBY;
    uint64_t layers = (uint64_t)gs_map_describe(list->exchange->pinned.map)->layer_count;
    return layers * (width * height + (width / 64 + 1) * (height / 64 + 1) * (256 + nearby));
}

/* Moving or removing an obstacle also rewrites where it was: on the map, or earlier in the list. */
static uint64_t work_of(edit_list *list, const gs_edit *edit) {
    uint64_t work = work_on(list, edit->rect);
    if (edit->op == GS_EDIT_FILL)
        return work;
    const gs_obstacle *old = gs_map_find_obstacle(list->exchange->pinned.map, edit->id);
    list->obstacles += edit->op == GS_EDIT_PLACE;
    return 2 * work + (old ? work_on(list, old->rect) : 0);
}

static bool add(edit_list *list, const gs_edit *edit, uint32_t source) {
    problem *p = &list->exchange->problem;
    if (list->count++ == LIMIT_EDITS)
        return problem_set(p, PROBLEM_BODY_TOO_LARGE,
                           "a list may have at most %zu edits, counting each of their tiles",
                           LIMIT_EDITS);
    buffer_append(&list->edits, edit, sizeof *edit);
    buffer_append(&list->sources, &source, sizeof source);
    if (list->edits.failure || list->sources.failure)
        return problem_out_of_memory(p);
    return exchange_spend(list->exchange, work_of(list, edit));
}

static bool add_tiles(edit_list *list, edit_input *in, uint32_t source) {
    problem *p = &list->exchange->problem;
    const gs_map_def *def = gs_map_describe(list->exchange->pinned.map);
    size_t index = 0;
    for (const cJSON *tile = in->tiles->child; tile; tile = tile->next, index++) {
        double at[2];
        if (!json_read_numbers(tile, at, 2) || at[0] < 0 || at[0] >= def->width || at[1] < 0 ||
            at[1] >= def->height || at[0] != (int32_t)at[0] || at[1] != (int32_t)at[1]) {
            problem_set(p, PROBLEM_INVALID_FIELD,
                        "a tile must be [column, row] within the map, which is %d x %d tiles",
                        def->width, def->height);
            return problem_within(p, "tiles", index);
        }
        in->edit.rect = (gs_rect){(int32_t)at[0], (int32_t)at[1], 1, 1};
        if (!add(list, &in->edit, source))
            return false;
    }
    return true;
}

static bool read_edit(edit_list *list, const cJSON *item, uint32_t source) {
    problem *p = &list->exchange->problem;
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(item, "op"));
    const edit_op *op = edit_ops;
    while (name && op->name && strcmp(op->name, name) != 0)
        op++;
    if (!name || !op->name)
        return problem_in_field(p, PROBLEM_INVALID_FIELD, "op",
                                "an edit is an object whose 'op' is fill, place or remove");

    edit_input in = {.edit.op = (gs_edit_op)(op - edit_ops)};
    binder b = {op->fields, &in, list->exchange->pinned.map, .problem = p};
    if (!bind_object(&b, item, "op") || !bind_finish(&b))
        return false;
    if (in.edit.op == GS_EDIT_FILL && in.has_rect == (in.tiles != NULL))
        return problem_in_field(p, in.has_rect ? PROBLEM_INVALID_FIELD : PROBLEM_MISSING_FIELD,
                                "rect", "a fill takes either 'rect' or 'tiles'");
    return in.tiles ? add_tiles(list, &in, source) : add(list, &in.edit, source);
}

static bool read_and_write(edit_list *list, const cJSON *items) {
    exchange *x = list->exchange;
    uint32_t index = 0;
    for (const cJSON *item = items->child; item; item = item->next, index++)
        if (!read_edit(list, item, index))
            return problem_within(&x->problem, "edits", index);

    map_write write = {.kind = WRITE_EDIT,
                       .map = x->pinned.map,
                       .edits = (const void *)list->edits.data,
                       .edit_count = list->count};
    if (exchange_write(x, &write))
        return true;
    if (x->problem.code == PROBLEM_INVALID_FIELD && list->sources.data) {
        memcpy(&index, list->sources.data + write.failed_edit * sizeof index, sizeof index);
        problem_within(&x->problem, "edits", index);
    }
    return false;
}

static bool try_edits(exchange *x, const cJSON *list) {
    buffer empty = {.allocator = &x->service->memory->requests};
    edit_list edits = {x, empty, empty, .obstacles = gs_map_obstacle_count(x->pinned.map)};
    bool applied = read_and_write(&edits, list);
    buffer_free(&edits.edits);
    buffer_free(&edits.sources);
    return applied;
}

/* Whether there is a newer version than the pinned one, which then takes its place. */
static bool pin_newer(exchange *x) {
    map_version latest;
    if (!store_pin_latest(x->service->store, x->map_name, &latest, &(problem){0}))
        return false;
    bool newer = latest.version != x->pinned.version;
    map_version_release(&x->pinned);
    x->pinned = latest;
    return newer;
}

bool edits_apply(exchange *x, const cJSON *list) {
    if (!exchange_on_lane(x, x->pinned.durable ? LANE_WRITE : LANE_WORK))
        return false;
    /* Another daemon may just have replaced the map by one that the edits do fit. */
    return try_edits(x, list) ||
           (x->problem.code == PROBLEM_INVALID_FIELD && pin_newer(x) && try_edits(x, list));
}
