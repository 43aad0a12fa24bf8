#include "format/document_grids.h"

#include <gridsweep/costs.h>

#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "format/json_source.h"

/* How one kind of grid is read from rows of numbers. */
typedef struct grid_kind {
    const char *name;
    size_t item_size;
    bool (*store)(double value, void *item);
    const char *rule; /* that a value breaks if it cannot be stored */
} grid_kind;

static bool store_height(double value, void *item) {
    return gs_snap(value, 0, 1, item) == GS_OK;
}

static bool store_cost(double value, void *item) {
    if (value < 1 || value > GS_MAX_COST || value != floor(value))
        return false;
    *(uint8_t *)item = (uint8_t)value;
    return true;
}

static const grid_kind HEIGHTS = {"heights", sizeof(int32_t), store_height,
                                  "a height must be within 32767 of zero"};
static const grid_kind COSTS = {"costs", 1, store_cost,
                                "a cost must be a whole number from 1 to 255"};

bool document_unpack(importer *in, const cJSON *value, size_t item_size, buffer *out) {
    return import_unpack(in, span_of(value->valuestring), COMPRESSION_ZLIB,
                         import_tile_count(in) * item_size, value->string, out) ||
           json_source_place_problem(in, value);
}

static bool read_row(importer *in, const grid_kind *kind, const cJSON *row, buffer *out) {
    char *items = buffer_extend(out, (size_t)in->def.width * kind->item_size);
    if (!items)
        return problem_out_of_memory(in->p);
    number_cursor cursor = number_cursor_start(row);
    int32_t count = 0;
    for (double value; count <= in->def.width && number_cursor_next(&cursor, &value); count++)
        if (count < in->def.width && !kind->store(value, items + (size_t)count * kind->item_size))
            return json_source_fail(in, row, "%s; number %d of this row is %.16g", kind->rule,
                                    count + 1, value);
    return (count == in->def.width && !cursor.failed) ||
           json_source_fail(in, row, "each row of %s must be %d numbers, one for each tile",
                            kind->name, in->def.width);
}

static bool read_rows(importer *in, const grid_kind *kind, const cJSON *rows, buffer *out) {
    if (!json_is(rows, cJSON_Array) || cJSON_GetArraySize(rows) != in->def.height)
        return json_source_fail(in, rows, "%s must have %d rows, as the map has", kind->name,
                                in->def.height);
    for (const cJSON *row = rows->child; row; row = row->next)
        if (!read_row(in, kind, row, out))
            return false;
    return true;
}

bool document_read_heights(importer *in, const cJSON *given) {
    if (!given)
        return true;
    if (!json_is(given, cJSON_String))
        return read_rows(in, &HEIGHTS, given, &in->heights);
    if (!document_unpack(in, given, sizeof(int32_t), &in->heights))
        return false;
    uint32_t *heights = (uint32_t *)in->heights.data;
    for (size_t i = 0; i < import_tile_count(in); i++) {
        heights[i] = le32toh(heights[i]);
        if (llabs((int32_t)heights[i]) > (long long)GS_MAX_COORDINATE * GS_ONE)
            return json_source_fail(in, given, "%s", HEIGHTS.rule);
    }
    return true;
}

static bool read_layer_costs(importer *in, const cJSON *given) {
    int layer = import_find_layer(in, span_of(given->string));
    if (layer < 0)
        return json_source_fail(in, given, "\"%.64s\" is not one of the map's layers",
                                given->string);
    buffer *costs = &in->costs[layer];
    if (costs->length)
        return json_source_fail(in, given, "the costs of \"%s\" are given twice", given->string);
    if (!json_is(given, cJSON_String))
        return read_rows(in, &COSTS, given, costs);
    if (!document_unpack(in, given, 1, costs))
        return false;
    const char *zero = memchr(costs->data, 0, costs->length);
    return !zero ||
           json_source_fail(in, given, "%s; tile %td has 0", COSTS.rule, zero - costs->data);
}

bool document_read_costs(importer *in, const cJSON *given) {
    if (!given)
        return true;
    if (!json_is(given, cJSON_Object))
        return json_source_fail(in, given,
                                "costs must be an object of layers, as in {\"%s\": [[1, 4]]}",
                                in->layer_names[0]);
    for (const cJSON *layer = given->child; layer; layer = layer->next) {
        if (read_layer_costs(in, layer))
            continue;
        if (in->p->code == PROBLEM_UNREADABLE_MAP)
            snprintf(in->p->field, sizeof in->p->field, "costs.%.64s", layer->string);
        return false;
    }
    return true;
}
