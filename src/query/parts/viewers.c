#include "query/parts/viewers.h"

enum {
    MAX_VIEWERS = 65536,
    WORK_OF_A_BOUND_VIEWER = 128,
    WORK_OF_A_VIEWER_IN_COLUMNS = 16
};

const field viewer_fields[] = {
    VIEWER_FIELDS,
    {"layer", FIELD_LAYER, offsetof(viewer_input, layer), "The layer whose tiles block its view.",
     .given = GIVEN(viewer_input, has_layer), .allows_null = true},
    {0},
};

typedef struct viewer_columns {
    column at, range, from_height, to_height, obstacle, layer;
} viewer_columns;

const field viewer_column_fields[] = {
    {"at", FIELD_POINT, offsetof(viewer_columns, at), "Where each viewer is, in world units.",
     .required = true, .most_entries = MAX_VIEWERS},
    {"range", FIELD_NUMBER, offsetof(viewer_columns, range),
     "How far each sees, in world units: at most 1024 tiles.", .most_entries = MAX_VIEWERS},
    {"from_height", FIELD_HEIGHT, offsetof(viewer_columns, from_height),
     "Each eye's height above the ground.", .max = GS_MAX_COORDINATE, .most_entries = MAX_VIEWERS},
    {"to_height", FIELD_HEIGHT, offsetof(viewer_columns, to_height),
     "The height above the ground of what each looks for.", .max = GS_MAX_COORDINATE,
     .most_entries = MAX_VIEWERS},
    {"obstacle", FIELD_NAME, offsetof(viewer_columns, obstacle),
     "The id of the building that each viewer is, or null.", .most_entries = MAX_VIEWERS,
     .allows_null = true},
    {"layer", FIELD_LAYER, offsetof(viewer_columns, layer),
     "The layer whose tiles block each one's view, or null for the request's.",
     .most_entries = MAX_VIEWERS, .allows_null = true},
    {0},
};

static bool refuse_range(call *c, double range) {
    gs_vec2 size = gs_map_describe(c->map)->tile_size;
    return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "range",
                            "'range' must be from 0 to %.16g (%d tiles of this map), not %.16g",
                            GS_MAX_VIEW_RANGE * (size.x < size.y ? size.x : size.y),
                            GS_MAX_VIEW_RANGE, range);
}

static bool refuse_no_range(call *c) {
    return problem_in_field(c->problem, PROBLEM_MISSING_FIELD, "range",
                            "'range' is required: how far the viewer sees, in world units");
}

static gs_viewer viewer_from(const gs_map *map, const viewer_input *in) {
    return (gs_viewer){.at = in->at,
                       .range = in->range,
                       .uses_heights = heights_of(map, &in->heights) != NULL,
                       .heights = in->heights.ends,
                       .obstacle = in->obstacle,
                       .has_layer = in->has_layer,
                       .layer = (uint8_t)in->layer};
}

static bool check_range(call *c, double range) {
    gs_rect bounds;
    return gs_fov_bounds(c->map, &(gs_viewer){.range = range}, &bounds) == GS_OK ||
           refuse_range(c, range);
}

bool viewer_of(call *c, const viewer_input *in, gs_viewer *viewer, gs_rect *bounds) {
    if (!in->has_at)
        return problem_in_field(c->problem, PROBLEM_MISSING_FIELD, "at",
                                "'at' is required: where the viewer is, in world units");
    if (!in->has_range)
        return refuse_no_range(c);
    *viewer = viewer_from(c->map, in);
    return gs_fov_bounds(c->map, viewer, bounds) == GS_OK || refuse_range(c, in->range);
}

static bool make_room(call *c, size_t count, uint64_t work_of_each, viewer_list *list) {
    *list = (viewer_list){call_allocate(c, count, sizeof *list->items), count};
    return list->items && gs_meter_add(&c->meter, count * work_of_each);
}

static bool read_list(call *c, const input_value *given, const viewer_input *shared,
                      viewer_list *list) {
    if (given->count > MAX_VIEWERS)
        return problem_in_field(c->problem, PROBLEM_BODY_TOO_LARGE, "viewers",
                                "a request may have at most %d viewers, not %u", MAX_VIEWERS,
                                given->count);
    if (!make_room(c, given->count, WORK_OF_A_BOUND_VIEWER, list))
        return false;
    size_t i = 0;
    for (const input_value *item = given->first; item; item = item->next, i++) {
        viewer_input own = *shared;
        binder b = binder_for(c, viewer_fields, &own);
        gs_rect bounds = {0};
        if (!bind_object(&b, item, NULL) || !viewer_of(c, &own, &list->items[i], &bounds))
            return problem_within(c->problem, "viewers", i);
    }
    return true;
}

static void apply_entry(const viewer_columns *in, size_t i, gs_viewer *viewer) {
    const double *ranges = in->range.entries;
    const int32_t *eyes = in->from_height.entries, *lifts = in->to_height.entries;
    const char *const *obstacles = in->obstacle.entries;
    const int *layers = in->layer.entries;
    viewer->at = ((const gs_point *)in->at.entries)[i];
    if (ranges)
        viewer->range = ranges[i];
    if (eyes)
        viewer->heights.from = eyes[i];
    if (lifts)
        viewer->heights.to = lifts[i];
    if (obstacles && obstacles[i])
        viewer->obstacle = obstacles[i];
    if (layers && layers[i] >= 0) {
        viewer->has_layer = true;
        viewer->layer = (uint8_t)layers[i];
    }
}

static bool read_columns(call *c, const input_value *given, const viewer_input *shared,
                         viewer_list *list) {
    viewer_columns in = {0};
    binder b = binder_for(c, viewer_column_fields, &in);
    if (!bind_object(&b, given, NULL) || !bind_finish(&b))
        return problem_inside(c->problem, "viewers");
    if (!in.range.entries && !shared->has_range)
        return refuse_no_range(c);
    if (!make_room(c, in.at.count, WORK_OF_A_VIEWER_IN_COLUMNS, list))
        return false;
    viewer_input usual = *shared;
    usual.heights.given |= in.from_height.entries || in.to_height.entries;
    if (list->count)
        list->items[0] = viewer_from(c->map, &usual);
    for (size_t i = 1; i < list->count; i++)
        list->items[i] = list->items[0];
    for (size_t i = 0; i < list->count; i++) {
        gs_viewer *viewer = &list->items[i];
        apply_entry(&in, i, viewer);
        if (!in.range.entries || (i && viewer->range == viewer[-1].range) ||
            check_range(c, viewer->range))
            continue;
        if (!in.range.is_single)
            problem_within(c->problem, "range", i);
        return problem_inside(c->problem, "viewers");
    }
    return true;
}

bool viewers_of(call *c, const input_value *given, const viewer_input *shared, viewer_list *list) {
    if (!check_range(c, shared->range))
        return false;
    if (given->kind == VALUE_LIST)
        return read_list(c, given, shared, list);
    if (given->kind == VALUE_OBJECT)
        return read_columns(c, given, shared, list);
    return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "viewers",
                            "'viewers' must be an array of objects or an object of columns, in "
                            "the request's body");
}
