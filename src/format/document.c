/* Reads gridsweep's own JSON document. */
#include <gridsweep/teams.h>

#include <endian.h>
#include <math.h>
#include <stdio.h>

#include "format/document_grids.h"
#include "format/json_source.h"
#include "format/legend.h"
#include "format/number_grid.h"
#include "format/readers.h"
#include "format/text.h"
#include "support/limits.h"
#include "support/utf8.h"

static const char *const DOCUMENT_MEMBERS[] = {
    "format_version", "width", "height", "tile_size", "origin", "outside",   "layers",
    "legend",         "rows",  "tiles",  "heights",   "costs",  "obstacles", NULL};
static const char *const OBSTACLE_MEMBERS[] = {"id", "rect", "blocks", "open_to", NULL};

static const cJSON *member(const cJSON *object, const char *name) {
    return json_member(object, name, JSON_ANY_TYPE);
}

static bool check_members(importer *in, const cJSON *object, const char *const *names) {
    for (const cJSON *m = object->child; m; m = m->next) {
        mentions known = {0};
        const char *const *name = names;
        while (*name && strcmp(*name, m->string) != 0)
            name++;
        if (*name && member(object, m->string) == m)
            continue;
        if (*name)
            return json_source_fail(in, m, "\"%s\" is given twice", m->string);
        for (name = names; *name; name++)
            mentions_add(&known, span_of(*name));
        return json_source_fail(in, m, "\"%.64s\" is not a field here; there are %s", m->string,
                                known.text);
    }
    return true;
}

static bool is_whole(double value) {
    return value == floor(value) && fabs(value) <= INT32_MAX;
}

static bool read_version(importer *in) {
    const cJSON *version = member(in->json, "format_version");
    if (!version)
        return true;
    if (!json_is(version, cJSON_Number) || !is_whole(version->valuedouble) ||
        version->valuedouble < 1)
        return json_source_fail(in, version, "format_version must be a whole number from 1");
    return version->valuedouble <= DOCUMENT_VERSION ||
           json_source_fail(in, version,
                            "the document has format_version %.0f and this release reads up to "
                            "%d; upgrade gridsweep",
                            version->valuedouble, DOCUMENT_VERSION);
}

static bool read_pair(importer *in, const char *name, gs_vec2 *pair) {
    const cJSON *value = member(in->json, name);
    double numbers[2];
    if (!value)
        return true;
    if (!json_read_numbers(value, numbers, 2) || !isfinite(numbers[0]) || !isfinite(numbers[1]))
        return json_source_fail(in, value, "%s must be two finite numbers, as in [1, 1]", name);
    *pair = (gs_vec2){numbers[0], numbers[1]};
    return true;
}

static bool read_outside(importer *in) {
    const cJSON *outside = member(in->json, "outside");
    const char *text = json_member_text(in->json, "outside", "");
    in->def.outside_open = strcmp(text, "open") == 0;
    return !outside || in->def.outside_open || strcmp(text, "blocked") == 0 ||
           json_source_fail(in, outside, "outside must be \"blocked\" or \"open\"");
}

static bool read_layers(importer *in) {
    const cJSON *layers = member(in->json, "layers");
    if (!layers)
        return true;
    if (!json_is(layers, cJSON_Array) || !layers->child)
        return json_source_fail(in, layers, "layers must be a list of 1 to 16 names");
    int index = 0;
    for (const cJSON *name = layers->child; name; name = name->next) {
        const char *text = json_is(name, cJSON_String) ? name->valuestring : "";
        const char *complaint = import_name_layer(in, index++, span_of(text));
        if (complaint)
            return json_source_fail(in, layers, "layers[%d]: %s", index - 1, complaint);
    }
    return true;
}

static bool read_layer_set(importer *in, const cJSON *names, gs_layers *layers) {
    *layers = 0;
    if (!json_is(names, cJSON_Array))
        return json_source_fail(in, names, "this must be a list of layers, such as [\"%s\"] or []",
                                in->layer_names[0]);
    for (const cJSON *name = names->child; name; name = name->next) {
        const char *text = json_is(name, cJSON_String) ? name->valuestring : "";
        int layer = import_find_layer(in, span_of(text));
        if (layer < 0)
            return json_source_fail(in, name, "\"%.64s\" is not one of the map's layers", text);
        *layers |= (gs_layers)(1U << layer);
    }
    return true;
}

static bool read_legend(importer *in, legend *l) {
    const cJSON *given = member(in->json, "legend");
    legend_init_default(l);
    if (!given)
        return true;
    if (!json_is(given, cJSON_Object))
        return json_source_fail(in, given, "legend must be an object, as in {\"#\": [\"ground\"]}");
    for (const cJSON *entry = given->child; entry; entry = entry->next) {
        span key = span_of(entry->string);
        gs_layers layers;
        if (key.length == 0 || utf8_character_length(key.text, key.length) != key.length)
            return json_source_fail(in, entry, "each key of the legend must be one character");
        if (member(given, key.text) != entry)
            return json_source_fail(in, entry, "the legend has '%s' twice", key.text);
        if (!read_layer_set(in, entry, &layers))
            return false;
        if (!legend_define(l, key, layers))
            return json_source_fail(in, entry, "a legend holds at most %d characters beyond ASCII",
                                    LEGEND_MAX_WIDE);
    }
    return true;
}

static bool fail_in_row(importer *in, const legend *l, const cJSON *row, size_t y,
                        const char *stop) {
    span before = span_between(row->valuestring, stop);
    const char *at = json_source_find(in, row);
    /* With escapes in the row, only its start is known. */
    if (strncmp(at + 1, before.text, before.length) == 0)
        at += 1 + before.length;
    import_fail_at(in, at, "in row %zu, column %zu of the grid, %s", y + 1,
                   span_characters(before) + 1, legend_complain(l, span_of(stop)).text);
    snprintf(in->p->field, sizeof in->p->field, "rows[%zu]", y);
    return false;
}

static bool read_character_rows(importer *in, const cJSON *rows) {
    legend l;
    if (!read_legend(in, &l))
        return false;
    size_t width = 0, height = 0;
    for (const cJSON *row = rows->child; row; row = row->next, height++) {
        if (!json_is(row, cJSON_String))
            return json_source_fail(in, row, "rows[%zu] must be a string", height);
        span text = span_of(row->valuestring);
        const char *stop = legend_read_row(&l, text, NULL);
        if (*stop)
            return fail_in_row(in, &l, row, height, stop);
        size_t length = span_characters(text);
        width = height ? width : length;
        if (length != width)
            return json_source_fail(in, row,
                                    "row %zu has %zu tiles and the first has %zu; all rows must "
                                    "be as long",
                                    height + 1, length, width);
    }
    gs_layers *tiles = import_start(in, (double)width, (double)height);
    if (!tiles)
        return false;
    for (const cJSON *row = rows->child; row; row = row->next, tiles += width)
        legend_read_row(&l, span_of(row->valuestring), tiles);
    import_rule(in, member(in->json, "legend") ? "the document's legend" : LEGEND_DEFAULT_RULE);
    return true;
}

/* With a legend of its own, a document's strings are always tiles. */
static bool has_number_rows(const importer *in, const cJSON *rows) {
    if (json_is(rows->child, JSON_NUMBER_ARRAY))
        return true;
    for (const cJSON *row = rows->child; row; row = row->next)
        if (!json_is(row, cJSON_String) || !is_number_row(span_of(row->valuestring)))
            return false;
    return !member(in->json, "legend");
}

static bool read_rows(importer *in, const cJSON *rows) {
    if (!json_is(rows, cJSON_Array) || !rows->child)
        return json_source_fail(in, rows, "rows must be a list of one or more strings");
    if (!has_number_rows(in, rows))
        return read_character_rows(in, rows);
    const cJSON *unused = member(in->json, "legend");
    if (unused)
        return json_source_fail(in, unused, "a legend needs rows that are strings");
    return read_number_rows(in, rows);
}

static bool read_packed_tiles(importer *in, const cJSON *packed) {
    double width = json_member_number(in->json, "width", 0);
    double height = json_member_number(in->json, "height", 0);
    if (!json_is(packed, cJSON_String) || width != floor(width) || height != floor(height) ||
        width < 1 || height < 1 || member(in->json, "legend"))
        return json_source_fail(in, packed,
                                "tiles must be a base64 string, with a whole width and height "
                                "beside it and no legend");
    if (!import_set_size(in, width, height) ||
        !document_unpack(in, packed, sizeof(gs_layers), &in->tiles))
        return false;
    gs_layers *tiles = (gs_layers *)in->tiles.data;
    for (size_t i = 0; i < import_tile_count(in); i++) {
        tiles[i] = le16toh(tiles[i]);
        if (tiles[i] >> in->def.layer_count)
            return json_source_fail(in, packed, "tile %zu blocks a layer that the map lacks", i);
    }
    import_rule(in, "the document's packed tiles");
    return true;
}

static bool check_declared(importer *in, const char *name, int32_t actual) {
    const cJSON *declared = member(in->json, name);
    return !declared || json_member_number(in->json, name, -1) == actual ||
           json_source_fail(in, declared, "%s disagrees with the rows, which make it %d", name,
                            actual);
}

static bool read_tiles(importer *in) {
    const cJSON *rows = member(in->json, "rows"), *packed = member(in->json, "tiles");
    if (rows && packed)
        return json_source_fail(in, packed, "give either rows or tiles, not both");
    if (packed)
        return read_packed_tiles(in, packed);
    if (!rows) {
        import_fail_at(in, json_source_find(in, in->json),
                       "the document needs rows, as in {\"rows\": [\"..#\", \"...\"]}");
        snprintf(in->p->field, sizeof in->p->field, "rows");
        return false;
    }
    return read_rows(in, rows) && check_declared(in, "width", in->def.width) &&
           check_declared(in, "height", in->def.height);
}

static bool read_teams(importer *in, const cJSON *list, uint32_t *teams) {
    if (!list)
        return true;
    number_cursor cursor = number_cursor_start(list);
    bool is_valid = true;
    for (double team; is_valid && number_cursor_next(&cursor, &team);) {
        is_valid = is_whole(team) && team >= 0 && team < GS_MAX_TEAMS;
        if (is_valid)
            *teams |= 1U << (int)team;
    }
    return (is_valid && !cursor.failed) ||
           json_source_fail(in, list, "open_to must be a list of teams: %s",
                            gs_status_text(GS_ERROR_TEAM));
}

static bool read_obstacle(importer *in, const cJSON *item, gs_edit *edit) {
    if (!json_is(item, cJSON_Object))
        return json_source_fail(in, item, "an obstacle must be an object with an id and a rect");
    if (!check_members(in, item, OBSTACLE_MEMBERS))
        return false;
    *edit = (gs_edit){.op = GS_EDIT_PLACE, .id = json_member_text(item, "id", "")};
    if (!gs_name_is_valid(edit->id))
        return json_source_fail(in, item, "an obstacle needs an id: %s",
                                gs_status_text(GS_ERROR_NAME));
    double r[4];
    if (!json_read_numbers(member(item, "rect"), r, 4) || !is_whole(r[0]) || !is_whole(r[1]) ||
        !is_whole(r[2]) || !is_whole(r[3]) || r[0] < 0 || r[1] < 0 || r[2] < 1 || r[3] < 1 ||
        r[0] + r[2] > in->def.width || r[1] + r[3] > in->def.height)
        return json_source_fail(in, item,
                                "the rect of obstacle \"%s\" must be [x, y, width, height] in "
                                "whole tiles within the map",
                                edit->id);
    edit->rect = (gs_rect){(int32_t)r[0], (int32_t)r[1], (int32_t)r[2], (int32_t)r[3]};
    const cJSON *blocks = member(item, "blocks");
    edit->sets_blocks = blocks != NULL;
    return (!blocks || read_layer_set(in, blocks, &edit->blocks)) &&
           read_teams(in, member(item, "open_to"), &edit->open_to);
}

static bool read_obstacles(importer *in) {
    const cJSON *list = member(in->json, "obstacles");
    if (!list)
        return true;
    if (!json_is(list, cJSON_Array))
        return json_source_fail(in, list, "obstacles must be a list");
    for (const cJSON *item = list->child; item; item = item->next) {
        gs_edit edit;
        if (!read_obstacle(in, item, &edit))
            return false;
        buffer_append(&in->obstacles, &edit, sizeof edit);
    }
    return in->obstacles.failure == BUFFER_OK || problem_out_of_memory(in->p);
}

bool read_document(importer *in) {
    if (json_is(in->json, cJSON_Array))
        return read_rows(in, in->json);
    if (!json_is(in->json, cJSON_Object))
        return json_source_fail(in, in->json, "a map is an object with rows, or a list of rows");
    return read_version(in) && check_members(in, in->json, DOCUMENT_MEMBERS) &&
           read_pair(in, "tile_size", &in->def.tile_size) &&
           read_pair(in, "origin", &in->def.origin) && read_outside(in) && read_layers(in) &&
           read_tiles(in) && document_read_heights(in, member(in->json, "heights")) &&
           document_read_costs(in, member(in->json, "costs")) && read_obstacles(in);
}
