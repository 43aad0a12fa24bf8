/* From a file to its map, or to one for each of its levels. */
#include <gridsweep/costs.h>

#include "format/build.h"
#include "format/detect.h"
#include "format/foreign.h"
#include "format/ldtk_levels.h"
#include "format/readers.h"
#include "format/reshape.h"
#include "format/text.h"

#define NEARLY_ALL 0.9

static bool name_layers(importer *in) {
    const char *names = in->options->layers ? in->options->layers : "ground,sight";
    for (int index = 0; names; index++) {
        const char *end = strchrnul(names, ',');
        const char *complaint = import_name_layer(in, index, span_between(names, end));
        if (complaint)
            return problem_in_field(in->p, PROBLEM_INVALID_FIELD, "layers", "%s", complaint);
        names = *end ? end + 1 : NULL;
    }
    return true;
}

static void warn_if_lopsided(importer *in, const gs_map *map) {
    int64_t all = (int64_t)import_tile_count(in), least = all, most = 0;
    for (int layer = 0; layer < in->def.layer_count; layer++) {
        int64_t blocked = gs_map_blocked_count(map, layer);
        least = blocked < least ? blocked : least;
        most = blocked > most ? blocked : most;
    }
    const char *unit = in->is_image ? "pixel" : "tile";
    if (most == 0 && !gs_map_costly_layers(map))
        import_warn(in, "no %s blocks; if that is wrong, %s", unit, in->remedy);
    else if (least == all)
        import_warn(in, "every %s blocks; if that is wrong, %s", unit, in->remedy);
    else if ((double)least >= NEARLY_ALL * (double)all)
        import_warn(in, "%d%% of the %ss block; if that is wrong, %s", (int)(100 * least / all),
                    unit, in->remedy);
}

static void start_grids(importer *in) {
    in->tiles = in->heights = in->obstacles = import_buffer(in);
    for (int layer = 0; layer < GS_MAX_LAYERS; layer++)
        in->costs[layer] = import_buffer(in);
}

static void free_grids(importer *in) {
    buffer_free(&in->tiles);
    buffer_free(&in->heights);
    buffer_free(&in->obstacles);
    for (int layer = 0; layer < GS_MAX_LAYERS; layer++)
        buffer_free(&in->costs[layer]);
}

static void finish_report(importer *in, const gs_map *map) {
    if (in->zipped_path)
        import_rule(in, "; read from \"%.200s\"", in->zipped_path);
    if (in->remedy[0])
        warn_if_lopsided(in, map);
    if (in->options->cost_values && !gs_map_costly_layers(map))
        import_warn(in, "cost_values gave no tile a cost above 1%s",
                    strcmp(in->report->format, "tiled") == 0
                        ? "; it takes global ids: a tile's id in its tileset plus the firstgid"
                        : "");
}

/* `opened` is left as it is, to serve for the next level. */
static const gs_map *read_map(const importer *opened, map_reader *read) {
    importer in = *opened;
    start_grids(&in);
    const gs_map *map = name_layers(&in) && read(&in) && reshape(&in) ? build_map(&in) : NULL;
    if (map)
        finish_report(&in, map);
    if (!map && !in.options->format && in.p->code == PROBLEM_UNREADABLE_MAP)
        foreign_explain_refusal(&in);
    free_grids(&in);
    return map;
}

static importer importer_for(span file, const import_options *options, import_report *report,
                             problem *p) {
    *report = (import_report){0};
    *p = (problem){0};
    return (importer){.options = options,
                      .report = report,
                      .p = p,
                      .source = {file.length ? file.text : "", file.length},
                      .directory = options->directory,
                      .subdivide = options->subdivide ? (int32_t)options->subdivide : 1,
                      .def.tile_size = {1, 1}};
}

/* What was being read when the meter stopped may have taken that for a fault in the file. */
static const gs_map *settled(const importer *in, const gs_map *map) {
    if (!map && gs_meter_has_stopped(in->options->meter))
        problem_too_much_work(in->p);
    if (!map)
        source_name_in_refusal(in);
    return map;
}

const gs_map *format_import(const char *bytes, size_t length, const import_options *options,
                            import_report *report, problem *p) {
    importer in = importer_for((span){bytes, length}, options, report, p);
    source_storage kept = {0};
    map_reader *read = detect_reader(&in, &kept);
    const gs_map *map = settled(&in, read ? read_map(&in, read) : NULL);
    source_free(&in, &kept);
    return map;
}

const gs_map *format_import_document(const char *text, size_t length, problem *p) {
    const import_options options = {0};
    import_report report;
    importer in = importer_for((span){text, length}, &options, &report, p);
    report.format = "json";
    start_grids(&in);
    json_source kept = {0};
    bool is_read = json_source_parse(&in, &kept) && name_layers(&in) && read_document(&in);
    const gs_map *map = is_read ? build_map(&in) : NULL;
    json_source_free(&kept);
    free_grids(&in);
    return map;
}

static void hand_over(const importer *in, map_reader *read, const char *level,
                      import_receiver *receive, void *context) {
    const gs_map *map = settled(in, read ? read_map(in, read) : NULL);
    receive(context, level, map, in->report, in->p);
    gs_map_release(map);
}

void format_import_levels(const char *bytes, size_t length, const import_options *options,
                          import_receiver *receive, void *context) {
    import_report report;
    problem p;
    importer in = importer_for((span){bytes, length}, options, &report, &p);
    source_storage kept = {0};
    map_reader *read = detect_reader(&in, &kept);
    if (read == read_ldtk && !options->level && ldtk_level_count(in.json) > 1) {
        for (ldtk_level level = {0}; ldtk_next_level(in.json, &level);) {
            report = (import_report){.format = report.format};
            p = (problem){0};
            in.level = level.node;
            hand_over(&in, read, level.label, receive, context);
            if (gs_meter_has_stopped(options->meter))
                break;
        }
    } else {
        hand_over(&in, read, NULL, receive, context);
    }
    source_free(&in, &kept);
}
