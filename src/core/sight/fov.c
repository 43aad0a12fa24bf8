/* Fields of view: loads each viewer's surroundings, runs the passes of field.h on them, and settles
 * what they leave with the trace that gs_los uses. */
#include <gridsweep/edit.h>

#include <string.h>

#include "core/sight/bitmap.h"
#include "core/sight/range.h"
#include "core/sight/walk.h"
#include "core/sweep/trace.h"

enum {
    PLANE_COUNT = 4,
    VIEWER_WORK = 200,
    WORD_WORK = 20
};

typedef struct survey {
    gs_filter to_open, to_wall; /* the caller's, without and with `ignore_end` */
    gs_view view;
    gs_rect ignored[GS_MAX_IGNORED]; /* where ignored obstacles stand */
    size_t ignored_count;
    void *scratch;

    const gs_viewer *viewer;
    bool uses_heights;
    gs_rect bounds;
    gs_field field;
} survey;

static bool viewer_uses_heights(const gs_map *map, const gs_viewer *viewer) {
    return viewer->uses_heights && gs_map_has_heights(map);
}

gs_status gs_fov_bounds(const gs_map *map, const gs_viewer *viewer, gs_rect *bounds) {
    if (!map || !viewer || !bounds)
        return GS_ERROR_ARGUMENT;
    if (!gs_point_in_range(viewer->at))
        return GS_ERROR_COORDINATE;
    gs_vec2 size = map->def.tile_size;
    double longest = GS_MAX_VIEW_RANGE * (size.x < size.y ? size.x : size.y);
    if (!(viewer->range >= 0 && viewer->range <= longest) ||
        (viewer->uses_heights && !gs_heights_are_valid(&viewer->heights)))
        return GS_ERROR_SIZE;
    double radius = gs_widened(viewer->range);
    gs_span x = gs_centres_within(viewer->at.x, radius / map->step.x, map->def.width);
    gs_span y = gs_centres_within(viewer->at.y, radius / map->step.y, map->def.height);
    gs_rect rect = {x.first, y.first, x.last - x.first + 1, y.last - y.first + 1};
    *bounds = gs_rect_is_empty(rect) ? (gs_rect){0} : rect;
    return GS_OK;
}

/* The one, two or four tiles that a point is in or on. */
static gs_rect tiles_touching(gs_point point) {
    gs_tile low = gs_tile_holding((gs_point){point.x - 1, point.y - 1});
    gs_tile high = gs_tile_holding(point);
    return (gs_rect){low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
}

static gs_rect window_of(const gs_viewer *viewer, gs_rect bounds) {
    gs_rect eye = tiles_touching(viewer->at);
    int32_t x = gs_min(bounds.x, eye.x), y = gs_min(bounds.y, eye.y);
    return (gs_rect){x, y, gs_max(bounds.x + bounds.width, eye.x + eye.width) - x,
                     gs_max(bounds.y + bounds.height, eye.y + eye.height) - y};
}

static size_t plane_words(gs_rect window) {
    return ((size_t)window.width + GS_WORD_BITS - 1) / GS_WORD_BITS * (size_t)window.height;
}

static size_t scratch_size(gs_rect window, bool uses_heights) {
    return PLANE_COUNT * plane_words(window) * sizeof(uint64_t) +
           2 * gs_wedge_capacity(window.width) * sizeof(gs_wedge) +
           uses_heights * (size_t)window.width * (size_t)window.height * sizeof(int32_t);
}

static gs_field empty_field(void *scratch, gs_rect window, gs_point at) {
    size_t words = plane_words(window), capacity = gs_wedge_capacity(window.width);
    uint64_t *planes = memset(scratch, 0, PLANE_COUNT * words * sizeof *planes);
    gs_wedge *wedges = (void *)(planes + PLANE_COUNT * words);
    return (gs_field){.window = window,
                      .eye = {(int32_t)(at.x - (int64_t)window.x * GS_ONE),
                              (int32_t)(at.y - (int64_t)window.y * GS_ONE)},
                      .words = (window.width + GS_WORD_BITS - 1) / GS_WORD_BITS,
                      .walls = planes,
                      .in_range = planes + words,
                      .seen = planes + 2 * words,
                      .unsure = planes + 3 * words,
                      .wedges = {wedges, wedges + capacity},
                      .tops = (void *)(wedges + 2 * capacity)};
}

/* Takes the tiles of `rect` that the filter opens out of the walls. */
static void open_exceptions(survey *s, gs_rect rect) {
    gs_field *field = &s->field;
    rect = gs_rect_intersection(rect, field->window);
    for (int32_t y = rect.y; y < rect.y + rect.height &&
                             gs_meter_add(field->meter, 4 * (uint64_t)gs_max(rect.width, 0));
         y++) {
        for (int32_t x = rect.x; x < rect.x + rect.width; x++) {
            int32_t column = x - field->window.x;
            uint64_t *walls = gs_field_word(field, field->walls, column, y - field->window.y);
            if (*walls & gs_bit(column) && !gs_view_blocks(&s->view, x, y))
                *walls &= ~gs_bit(column);
        }
    }
}

static void load_walls(survey *s) {
    gs_field *field = &s->field;
    const gs_rect window = field->window;
    const gs_map *map = s->view.map;
    for (int32_t word = 0; word < field->words; word++) {
        int32_t x = window.x + word * GS_WORD_BITS;
        uint64_t on_map = 0;
        gs_row_fill(&on_map,
                    gs_span_within((gs_span){-x, map->def.width - 1 - x}, 0, GS_WORD_BITS - 1));
        for (int32_t y = window.y; y < window.y + window.height; y++) {
            uint64_t bits = gs_layer_bits(s->view.layer, x, y);
            if (map->def.outside_open)
                bits &= y >= 0 && y < map->def.height ? on_map : 0;
            gs_field_row(field, field->walls, y - window.y)[word] = bits;
        }
    }
    if (s->to_open.ignore_start)
        open_exceptions(s, tiles_touching(s->viewer->at));
    for (size_t i = 0; i < s->ignored_count; i++)
        open_exceptions(s, s->ignored[i]);
}

static void load_range(survey *s) {
    gs_field *field = &s->field;
    for (int32_t y = s->bounds.y; y < s->bounds.y + s->bounds.height; y++) {
        gs_span span = gs_columns_in_range(s->view.map, s->viewer, y);
        span = (gs_span){span.first - field->window.x, span.last - field->window.x};
        gs_row_fill(gs_field_row(field, field->in_range, y - field->window.y),
                    gs_span_within(span, 0, field->window.width - 1));
    }
}

static void load_page_tops(gs_field *field, const gs_height_page *page, gs_rect part) {
    const size_t size = (size_t)part.width * sizeof *field->tops;
    for (int32_t y = part.y; y < part.y + part.height; y++) {
        int32_t *row =
            field->tops + (y - field->window.y) * field->window.width + (part.x - field->window.x);
        if (page)
            memcpy(row, &page->heights[gs_page_cell(part.x, y)], size);
        else
            memset(row, 0, size);
    }
}

static void load_tops(survey *s) {
    gs_field *field = &s->field;
    const gs_rect window = field->window;
    const gs_map *map = s->view.map;
    gs_rect on_map = gs_rect_intersection(window, gs_map_bounds(map));
    if (on_map.width < window.width || on_map.height < window.height)
        for (int32_t i = 0; i < window.width * window.height; i++)
            field->tops[i] = GS_NO_TOP;
    for (gs_parts parts = gs_parts_of(on_map); gs_parts_next(&parts);)
        load_page_tops(field, gs_plane_page(&map->heights, parts.column, parts.row), parts.part);
    gs_tile own = s->view.start;
    field->tops[(own.y - window.y) * window.width + own.x - window.x] = gs_view_top(&s->view, own);
}

static void apply_heights(survey *s) {
    gs_field *field = &s->field;
    const gs_viewer *viewer = s->viewer;
    int64_t z = gs_ground_under(s->view.map, viewer->at) + viewer->heights.from;
    gs_rect eye = tiles_touching(viewer->at);
    bool against_cliff = false;
    for (int32_t y = eye.y; y < eye.y + eye.height; y++)
        for (int32_t x = eye.x; x < eye.x + eye.width; x++)
            against_cliff |= gs_view_top(&s->view, (gs_tile){x, y}) > z;

    /* A cliff at no distance has no wedge, so then every line is traced. */
    if (against_cliff) {
        for (size_t i = 0; i < plane_words(field->window); i++) {
            field->unsure[i] |= field->seen[i];
            field->seen[i] = 0;
        }
    } else {
        load_tops(s);
        gs_field_hide_behind_cliffs(field, z, viewer->heights.to);
    }
}

static bool reaches_centre(const survey *s, const gs_filter *filter, gs_tile tile) {
    gs_point from = s->viewer->at;
    gs_point to = {tile.x * GS_ONE + GS_ONE / 2, tile.y * GS_ONE + GS_ONE / 2};
    gs_view view = s->view;
    view.filter = filter;
    view.has_exceptions |= filter->ignore_end;
    view.end = tile;
    if (!s->uses_heights)
        return !gs_trace(&view, from, to, NULL);
    gs_sightline sight = gs_sightline_between(&view, from, to, &s->viewer->heights);
    return !gs_sightline_trace(&sight, NULL);
}

/* Traces the lines to the tiles still unsure: the walls among them, or the open ones. */
static void settle(survey *s, bool walls) {
    gs_field *field = &s->field;
    const gs_filter *filter = walls ? &s->to_wall : &s->to_open;
    const int32_t count = field->words * field->window.height;
    for (int32_t i = 0; i < count; i++) {
        field->seen[i] &= field->in_range[i];
        uint64_t left = field->unsure[i] & field->in_range[i] & ~field->seen[i] &
                        (walls ? field->walls[i] : ~field->walls[i]);
        for (; left && !gs_meter_has_stopped(field->meter); left &= left - 1) {
            int32_t x = i % field->words * GS_WORD_BITS + __builtin_ctzll(left);
            gs_tile tile = {field->window.x + x, field->window.y + i / field->words};
            field->seen[i] |= reaches_centre(s, filter, tile) ? gs_bit(x) : 0;
        }
    }
}

/* The open tiles in view, in one word of a row; both may be just beyond the window. */
static inline uint64_t open_in_view(const gs_field *field, int32_t word, int32_t y) {
    if ((uint32_t)word >= (uint32_t)field->words || (uint32_t)y >= (uint32_t)field->window.height)
        return 0;
    return field->seen[y * field->words + word] & ~field->walls[y * field->words + word];
}

/* Adds the walls that border an open tile in view, on a side that is not turned from the eye. */
static void add_facing_walls(gs_field *field) {
    /* The first tile whose low side is not before the eye, and the last whose high side is not. */
    gs_tile after = gs_tile_holding(
        (gs_point){field->eye.x + GS_FRACTION_MASK, field->eye.y + GS_FRACTION_MASK});
    gs_tile before = gs_tile_holding((gs_point){field->eye.x - GS_ONE, field->eye.y - GS_ONE});
    for (int32_t word = 0; word < field->words; word++) {
        const int32_t base = word * GS_WORD_BITS, last = GS_WORD_BITS - 1;
        uint64_t right = 0, left = 0;
        gs_row_fill(&right, (gs_span){gs_max(after.x - base, 0), last});
        gs_row_fill(&left, (gs_span){0, gs_min(before.x - base, last)});
        for (int32_t y = 0, i = word; y < field->window.height; y++, i += field->words) {
            uint64_t open = open_in_view(field, word, y);
            uint64_t lit = (right & (open << 1 | open_in_view(field, word - 1, y) >> last)) |
                           (left & (open >> 1 | open_in_view(field, word + 1, y) << last)) |
                           (y >= after.y ? open_in_view(field, word, y - 1) : 0) |
                           (y <= before.y ? open_in_view(field, word, y + 1) : 0);
            field->seen[i] |= lit & field->walls[i];
        }
    }
}

/* Lines to the tiles that the eye touches start in ways that the passes do not cover. */
static void doubt_own_tiles(gs_field *field) {
    gs_rect own = tiles_touching(field->eye);
    for (int32_t y = own.y; y < own.y + own.height; y++)
        gs_row_fill(gs_field_row(field, field->unsure, y), (gs_span){own.x, own.x + own.width - 1});
}

static void look_around(survey *s, const gs_viewer *viewer) {
    s->viewer = viewer;
    s->uses_heights = viewer_uses_heights(s->view.map, viewer);
    s->field = empty_field(s->scratch, window_of(viewer, s->bounds), viewer->at);
    s->field.meter = s->to_open.meter;
    if (!gs_meter_add(s->field.meter, VIEWER_WORK + WORD_WORK * plane_words(s->field.window)))
        return;
    gs_view_set_ends(&s->view, viewer->at, viewer->at);
    load_walls(s);
    load_range(s);
    if (!gs_view_point_is_solid(&s->view, viewer->at)) {
        gs_field_cast_shadows(&s->field);
        if (s->uses_heights)
            apply_heights(s);
    }
    doubt_own_tiles(&s->field);
    settle(s, false);
    add_facing_walls(&s->field);
    settle(s, true);
}

static gs_status check_viewers(const gs_map *map, const gs_viewer *viewers, size_t count,
                               size_t *scratch) {
    *scratch = 0;
    for (size_t i = 0; i < count; i++) {
        gs_rect bounds;
        gs_status status = gs_fov_bounds(map, &viewers[i], &bounds);
        if (status != GS_OK)
            return status;
        if (gs_rect_is_empty(bounds))
            continue;
        size_t size =
            scratch_size(window_of(&viewers[i], bounds), viewer_uses_heights(map, &viewers[i]));
        *scratch = size > *scratch ? size : *scratch;
    }
    return GS_OK;
}

static gs_status begin_survey(survey *s, const gs_map *map, const gs_filter *filter) {
    s->to_open = s->to_wall = filter ? *filter : (gs_filter){0};
    s->to_open.ignore_end = false;
    s->to_wall.ignore_end = true;
    s->ignored_count = 0;
    gs_status status = gs_view_init(&s->view, map, &s->to_open);
    for (size_t i = 0; status == GS_OK && i < s->to_open.ignore_count; i++) {
        const gs_obstacle *obstacle = gs_map_find_obstacle(map, s->to_open.ignore[i]);
        if (obstacle)
            s->ignored[s->ignored_count++] = obstacle->rect;
    }
    return status;
}

gs_status gs_fov(const gs_map *map, const gs_viewer *viewers, size_t count, const gs_filter *filter,
                 const gs_allocator *allocator, const gs_bitmap *seen) {
    if ((!viewers && count) || !gs_bitmap_is_valid(seen))
        return GS_ERROR_ARGUMENT;
    survey s;
    size_t size = 0;
    gs_status status = begin_survey(&s, map, filter);
    if (status == GS_OK)
        status = check_viewers(map, viewers, count, &size);
    if (status != GS_OK || size == 0)
        return status;
    s.scratch = gs_allocate(allocator, size);
    if (!s.scratch)
        return GS_ERROR_MEMORY;
    for (size_t i = 0; i < count && gs_meter_add(s.to_open.meter, 20); i++) {
        if (gs_fov_bounds(map, &viewers[i], &s.bounds) != GS_OK || gs_rect_is_empty(s.bounds))
            continue;
        look_around(&s, &viewers[i]);
        gs_bitmap_add_seen(seen, &s.field);
    }
    gs_release(allocator, s.scratch, size);
    return gs_view_has_stopped(&s.view) ? GS_ERROR_STOPPED : GS_OK;
}
