/* Fields of view: loads each viewer's scene, runs the passes of scene.h on it, and settles what
 * they leave with the trace that gs_los uses.
 *
 * A viewer works only for the tiles that the bitmap still lacks. In an army most lack none, and the
 * rest look in one direction. */
#include <string.h>

#include "core/distance.h"
#include "core/invariant.h"
#include "core/sight/bitmap.h"
#include "core/sight/glance.h"
#include "core/sight/walk.h"

enum {
    CROWD = 16, /* so many viewers repay the drawing of discs */
    VIEWER_WORK = 40,
    OBSTACLE_WORK = 100,
    WORD_WORK = 5,       /* for each word of a plane, to learn whether a viewer adds anything */
    CAST_WORD_WORK = 10, /* and to find out what */
    TILES_A_LINE = 16    /* the pass over cliffs spends on so many tiles what one line costs */
};

/* One call's state. */
typedef struct watch {
    gs_filter filter; /* the caller's, with `ignore_end`; the view's end says whether it applies */
    int shared_layer;
    gs_view view;
    const gs_bitmap *bitmap;
    void *scratch;
    size_t scratch_size;

    const gs_viewer *viewer;
    bool uses_heights;
    gs_scene scene;
    gs_discs discs;
} watch;

static const gs_tile nowhere = {INT32_MIN, INT32_MIN};

static bool viewer_uses_heights(const gs_map *map, const gs_viewer *viewer) {
    return viewer->uses_heights && gs_map_has_heights(map);
}

static inline gs_status check_viewer(const gs_map *map, const gs_viewer *viewer) {
    if (!gs_point_in_range(viewer->at))
        return GS_ERROR_COORDINATE;
    gs_vec2 size = map->def.tile_size;
    double longest = GS_MAX_VIEW_RANGE * (size.x < size.y ? size.x : size.y);
    if (!(viewer->range >= 0 && viewer->range <= longest) ||
        (viewer->uses_heights && !gs_heights_are_valid(&viewer->heights)))
        return GS_ERROR_SIZE;
    return viewer->has_layer && viewer->layer >= map->def.layer_count ? GS_ERROR_LAYER : GS_OK;
}

/* A range in steps along each axis. */
static inline gs_point reach_of(const gs_map *map, double range) {
    const double radius = gs_widened(range);
    return (gs_point){(int32_t)(radius / map->step.x), (int32_t)(radius / map->step.y)};
}

/* Empty if the map is out of reach. */
static inline gs_rect bounds_within(const gs_map *map, gs_point at, gs_point reach) {
    gs_span x = gs_centres_within(at.x, reach.x), y = gs_centres_within(at.y, reach.y);
    x = gs_span_within(x, 0, map->def.width - 1);
    y = gs_span_within(y, 0, map->def.height - 1);
    return (gs_rect){x.first, y.first, x.last - x.first + 1, y.last - y.first + 1};
}

static inline gs_rect bounds_of(const gs_map *map, const gs_viewer *viewer) {
    return bounds_within(map, viewer->at, reach_of(map, viewer->range));
}

gs_status gs_fov_bounds(const gs_map *map, const gs_viewer *viewer, gs_rect *bounds) {
    if (!map || !viewer || !bounds)
        return GS_ERROR_ARGUMENT;
    gs_status status = check_viewer(map, viewer);
    if (status != GS_OK)
        return status;
    gs_rect rect = bounds_of(map, viewer);
    *bounds = gs_rect_is_empty(rect) ? (gs_rect){0} : rect;
    return GS_OK;
}

static inline gs_rect window_of(const gs_viewer *viewer, gs_rect bounds) {
    gs_rect eye = gs_tiles_touching(viewer->at);
    int32_t x = gs_min(bounds.x, eye.x), y = gs_min(bounds.y, eye.y);
    return (gs_rect){x, y, gs_max(bounds.x + bounds.width, eye.x + eye.width) - x,
                     gs_max(bounds.y + bounds.height, eye.y + eye.height) - y};
}

static bool has_few_to_check(const gs_scene *scene) {
    int32_t count = 0;
    for (int32_t i = 0; i < gs_scene_word_count(scene); i++)
        count += __builtin_popcountll(scene->seen[i] & scene->wanted[i]);
    return count * TILES_A_LINE < scene->window.width * scene->window.height;
}

static void apply_heights(watch *w) {
    gs_scene *scene = &w->scene;
    const gs_viewer *viewer = w->viewer;
    int64_t z = gs_ground_under(w->view.map, viewer->at) + viewer->heights.from;
    gs_rect eye = gs_tiles_touching(viewer->at);
    bool against_cliff = false;
    for (int32_t y = eye.y; y < eye.y + eye.height; y++)
        for (int32_t x = eye.x; x < eye.x + eye.width; x++)
            against_cliff |= gs_view_top(&w->view, (gs_tile){x, y}) > z;

    /* A cliff at no distance has no wedge, so then too every line is traced. */
    if (against_cliff || has_few_to_check(scene)) {
        for (int32_t i = 0; i < gs_scene_word_count(scene); i++) {
            scene->unsure[i] |= scene->seen[i];
            scene->seen[i] = 0;
        }
    } else {
        gs_scene_load_tops(scene, &w->view);
        gs_scene_hide_behind_cliffs(scene, z, viewer->heights.to);
    }
}

static bool reaches_centre(watch *w, gs_tile tile, bool is_wall) {
    gs_point from = w->viewer->at;
    gs_point to = {tile.x * GS_ONE + GS_ONE / 2, tile.y * GS_ONE + GS_ONE / 2};
    w->view.end = is_wall ? tile : nowhere;
    if (!w->uses_heights)
        return !gs_trace(&w->view, from, to, NULL);
    gs_sightline sight = gs_sightline_between(&w->view, from, to, &w->viewer->heights);
    return !gs_sightline_trace(&sight, NULL);
}

/* Traces the lines to the wanted tiles that are still unsure: the walls, or the open ones. */
static void settle(watch *w, bool walls) {
    const gs_scene *scene = &w->scene;
    const int32_t count = gs_scene_word_count(scene);
    const uint64_t flip = walls ? 0 : UINT64_MAX;
    uint64_t *restrict seen = scene->seen, *restrict doubts = scene->spare, any = 0;
    for (int32_t i = 0; i < count; i++) {
        seen[i] &= scene->in_range[i];
        doubts[i] = scene->unsure[i] & scene->wanted[i] & ~seen[i] & (scene->walls[i] ^ flip);
        any |= doubts[i];
    }
    for (int32_t i = 0; any && i < count; i++) {
        for (uint64_t left = doubts[i]; left && !gs_meter_has_stopped(scene->meter);
             left &= left - 1) {
            int32_t x = i % scene->words * GS_WORD_BITS + __builtin_ctzll(left);
            gs_tile tile = {scene->window.x + x, scene->window.y + i / scene->words};
            seen[i] |= reaches_centre(w, tile, walls) ? gs_bit(x) : 0;
        }
    }
}

/* Lines to the tiles that the eye touches start in ways that the passes do not cover. */
static void doubt_own_tiles(gs_scene *scene) {
    gs_rect own = gs_tiles_touching(scene->eye);
    for (int32_t y = own.y; y < own.y + own.height; y++)
        for (int32_t x = own.x; x < own.x + own.width; x++)
            *gs_scene_word(scene, scene->unsure, x, y) |= gs_bit(x);
}

/* Returns whether any is left. */
static bool keep_wanted_in_range(gs_scene *scene) {
    uint64_t *restrict wanted = scene->wanted, any = 0;
    for (int32_t i = 0; i < gs_scene_word_count(scene); i++) {
        wanted[i] &= scene->in_range[i];
        any |= wanted[i];
    }
    return any != 0;
}

/* Makes the view the viewer's own, and reads it. Returns whether the eye is on a solid point. */
static bool load_walls(watch *w) {
    const gs_viewer *viewer = w->viewer;
    const gs_map *map = w->view.map;
    const int layer = viewer->has_layer ? viewer->layer : w->shared_layer;
    if (layer != w->filter.layer) {
        w->filter.layer = layer;
        gs_view_init(&w->view, map, &w->filter);
    }
    if (viewer->obstacle || gs_view_may_ignore(&w->view)) {
        const gs_obstacle *own = gs_map_find_obstacle(map, viewer->obstacle);
        gs_view_ignore_also(&w->view, &own, 1);
        gs_meter_add(w->filter.meter, OBSTACLE_WORK);
    }
    w->view.start = gs_tile_holding(viewer->at);
    w->view.end = nowhere;
    gs_scene_load_walls(&w->scene, &w->view);
    return gs_view_point_is_solid(&w->view, viewer->at);
}

/* Loads as much of the scene as it takes to learn whether the viewer may add anything, trying the
 * cheapest reasons first. */
static bool may_add_to_fog(watch *w, bool *is_walled_in) {
    gs_scene *scene = &w->scene;
    if (!gs_discs_crop_wanted(&w->discs, w->view.map, w->viewer->range, scene))
        return false;
    *is_walled_in = load_walls(w);
    if (*is_walled_in)
        return true;
    if (!gs_scene_drop_buried_walls(scene))
        return false;
    gs_scene_trim(scene);
    return true;
}

static void look_around(watch *w, const gs_viewer *viewer, gs_rect bounds) {
    gs_scene *scene = &w->scene;
    w->viewer = viewer;
    w->uses_heights = viewer_uses_heights(w->view.map, viewer);
    gs_scene_lay_out(scene, w->scratch, window_of(viewer, bounds), viewer->at, w->filter.meter);
    GS_ASSERT(gs_scene_size(scene->window, w->uses_heights) <= w->scratch_size);
    gs_meter_add(scene->meter, WORD_WORK * (uint64_t)gs_scene_word_count(scene));

    const bool wants_little = gs_bitmap_find_wanted(w->bitmap, scene);
    bool is_walled_in;
    if (!wants_little)
        is_walled_in = load_walls(w);
    else if (!may_add_to_fog(w, &is_walled_in))
        return;
    const size_t word_count = (size_t)gs_scene_word_count(scene);
    gs_scene_load_range(scene, w->view.map, viewer->range, bounds);
    if (!keep_wanted_in_range(scene) || !gs_meter_add(scene->meter, CAST_WORD_WORK * word_count))
        return;
    if (wants_little)
        gs_scene_surround_wanted_walls(scene);

    memset(scene->seen, 0, word_count * sizeof *scene->seen);
    memset(scene->unsure, 0, word_count * sizeof *scene->unsure);
    if (!is_walled_in) {
        gs_scene_cast_shadows(scene, wants_little);
        if (w->uses_heights)
            apply_heights(w);
    }
    doubt_own_tiles(scene);
    settle(w, false);
    gs_scene_add_facing_walls(scene);
    settle(w, true);
    gs_bitmap_add_seen(w->bitmap, scene);
}

/* At least the size of the window of any viewer that is in the map. */
static gs_rect largest_window(const gs_map *map, double range) {
    const gs_map_def *def = &map->def;
    return (gs_rect){0, 0, gs_min((int32_t)(2 * range / def->tile_size.x) + 3, def->width + 1),
                     gs_min((int32_t)(2 * range / def->tile_size.y) + 3, def->height + 1)};
}

static gs_status check_viewers(const gs_map *map, const gs_viewer *viewers, size_t count,
                               gs_meter *meter, size_t *scratch) {
    double longest[2] = {-1, -1}; /* of those in the map, without and with heights */
    *scratch = 0;
    for (const gs_viewer *viewer = viewers; count > 0; count--, viewer++) {
        gs_status status = check_viewer(map, viewer);
        if (status != GS_OK)
            return status;
        if (!gs_meter_add(meter, VIEWER_WORK / 2))
            return GS_ERROR_STOPPED;
        const bool uses_heights = viewer_uses_heights(map, viewer);
        const gs_tile tile = gs_tile_holding(viewer->at);
        gs_rect window;
        if (gs_map_contains(map, tile.x, tile.y)) {
            if (viewer->range <= longest[uses_heights])
                continue;
            longest[uses_heights] = viewer->range;
            window = largest_window(map, viewer->range);
        } else {
            const gs_rect bounds = bounds_of(map, viewer);
            window = gs_rect_is_empty(bounds) ? (gs_rect){0} : window_of(viewer, bounds);
        }
        const size_t size = gs_scene_size(window, uses_heights);
        *scratch = size > *scratch ? size : *scratch;
    }
    return GS_OK;
}

static bool has_avx2_and_bmi(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

static inline bool try_glance(const gs_glance *glance, bool uses_avx2) {
#ifdef __x86_64__
    if (uses_avx2)
        return gs_glance_avx2(glance);
#endif
    (void)uses_avx2;
    return gs_glance_portable(glance);
}

static void add_views(watch *w, const gs_viewer *viewers, size_t count, bool uses_avx2) {
    const gs_map *map = w->view.map;
    const bool ignores = w->filter.ignore_start || w->filter.ignore_count;
    gs_glance glance = {map, .corners = w->filter.corners, w->filter.meter, w->bitmap, .range = -1};
    gs_point reach = {0, 0};
    for (size_t i = 0; i < count && gs_meter_add(glance.meter, VIEWER_WORK / 2); i++) {
        const gs_viewer *viewer = &viewers[i];
        if (viewer->range != glance.range) {
            glance.range = viewer->range;
            reach = reach_of(map, viewer->range);
            if (count >= CROWD)
                glance.disc = gs_disc_for(&w->discs, map->def.tile_size, viewer->range);
        }
        glance.eye = viewer->at;
        glance.bounds = bounds_within(map, viewer->at, reach);
        glance.layer = &map->layers[viewer->has_layer ? viewer->layer : w->shared_layer];
        glance.is_plain = !ignores && !viewer->obstacle && !viewer_uses_heights(map, viewer);
        if (!gs_rect_is_empty(glance.bounds) && !try_glance(&glance, uses_avx2))
            look_around(w, viewer, glance.bounds);
    }
}

gs_status gs_fov_on(gs_simd simd, const gs_map *map, const gs_viewer *viewers, size_t count,
                    const gs_filter *filter, const gs_allocator *allocator, const gs_bitmap *seen) {
    if ((!viewers && count) || !gs_bitmap_is_valid(seen))
        return GS_ERROR_ARGUMENT;
    watch w;
    w.filter = filter ? *filter : (gs_filter){0};
    w.filter.ignore_end = true;
    w.shared_layer = w.filter.layer;
    w.bitmap = seen;
    w.discs.count = 0;
    gs_status status = gs_view_init(&w.view, map, &w.filter);
    if (status == GS_OK)
        status = check_viewers(map, viewers, count, w.filter.meter, &w.scratch_size);
    if (status != GS_OK || w.scratch_size == 0)
        return status;
    w.scratch = gs_allocate(allocator, w.scratch_size);
    if (!w.scratch)
        return GS_ERROR_MEMORY;
    add_views(&w, viewers, count, simd != GS_SIMD_SCALAR && has_avx2_and_bmi());
    gs_release(allocator, w.scratch, w.scratch_size);
    return gs_view_has_stopped(&w.view) ? GS_ERROR_STOPPED : GS_OK;
}

gs_status gs_fov(const gs_map *map, const gs_viewer *viewers, size_t count, const gs_filter *filter,
                 const gs_allocator *allocator, const gs_bitmap *seen) {
    return gs_fov_on(GS_SIMD_AUTO, map, viewers, count, filter, allocator, seen);
}
