#include <gridsweep/costs.h>
#include <gridsweep/teams.h>

#include "store/record.h"
#include "store/record_layout.h"

bool record_map_needs_later_format(const gs_map *map) {
    return gs_map_gate_teams(map) || gs_map_costly_layers(map);
}

bool record_edits_need_later_format(const gs_edit *edits, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (edits[i].open_to || edits[i].cost_layers)
            return true;
    return false;
}

static size_t begin_record(buffer *out, uint8_t kind, bool needs_later_format) {
    size_t start = out->length;
    uint8_t format = needs_later_format ? FORMAT_WITH_GATES_AND_COSTS : FORMAT_FIRST;
    buffer_append(out, &(record_header){format, kind, 0, 0}, sizeof(record_header));
    return start;
}

static void end_record(buffer *out, size_t start) {
    if (out->failure)
        return;
    uint32_t crc = record_crc(out->data + start, out->length - start);
    memcpy(out->data + start + offsetof(record_header, crc), &crc, sizeof crc);
}

static void write_name(buffer *out, const char *name) {
    buffer_append(out, name, strlen(name) + 1);
}

static uint8_t flags_of(const gs_edit *edit) {
    return (uint8_t)((edit->sets_blocks ? SETS_BLOCKS : 0) | (edit->sets_height ? SETS_HEIGHT : 0) |
                     (edit->open_to ? IS_GATE : 0) | (edit->cost_layers ? SETS_COST : 0));
}

static void write_edit(buffer *out, const gs_edit *edit) {
    stored_edit stored = {.op = (uint8_t)edit->op,
                          .flags = flags_of(edit),
                          .blocks = edit->blocks,
                          .x = edit->rect.x,
                          .y = edit->rect.y,
                          .width = edit->rect.width,
                          .height = edit->rect.height,
                          .top = edit->height};
    buffer_append(out, &stored, sizeof stored);
    if (stored.flags & (IS_GATE | SETS_COST)) {
        stored_extras extras = {edit->open_to, edit->cost_layers, edit->cost, 0};
        buffer_append(out, &extras, sizeof extras);
    }
    write_name(out, edit->op == GS_EDIT_FILL ? "" : edit->id);
}

void record_write_edits(buffer *out, const gs_edit *edits, size_t count) {
    size_t start = begin_record(out, KIND_EDITS, record_edits_need_later_format(edits, count));
    buffer_append(out, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        write_edit(out, &edits[i]);
    end_record(out, start);
}

static bool write_obstacles(buffer *out, const gs_map *map) {
    size_t count = gs_map_obstacle_count(map), size = count * sizeof(const gs_obstacle *);
    const gs_obstacle **obstacles = gs_allocate(out->allocator, size);
    if (!obstacles)
        return false;
    gs_map_list_obstacles(map, obstacles);
    for (size_t i = 0; i < count; i++)
        write_edit(out, &(gs_edit){.op = GS_EDIT_PLACE,
                                   .rect = obstacles[i]->rect,
                                   .sets_blocks = true,
                                   .blocks = obstacles[i]->blocks,
                                   .id = obstacles[i]->id,
                                   .open_to = obstacles[i]->open_to});
    gs_release(out->allocator, obstacles, size);
    return true;
}

static void deflate_into(buffer *out, z_stream *stream, const void *bytes, size_t length,
                         int flush) {
    const uInt room = 16384;
    stream->next_in = bytes;
    stream->avail_in = (uInt)length;
    do {
        stream->next_out = (Bytef *)buffer_reserve(out, room);
        if (!stream->next_out)
            return;
        stream->avail_out = room;
        deflate(stream, flush);
        out->length += room - stream->avail_out;
    } while (stream->avail_out == 0);
}

typedef struct packer {
    buffer *out;
    z_stream stream;
    const gs_map *map;
    void *band;
} packer;

/* Fills `band`, and returns the size of one tile's entry. */
typedef size_t band_reader(const gs_map *map, int layer, gs_rect rect, void *band);

static size_t read_terrain(const gs_map *map, int layer, gs_rect rect, void *band) {
    (void)layer;
    gs_map_read_terrain(map, rect, band);
    return sizeof(gs_layers);
}

static size_t read_heights(const gs_map *map, int layer, gs_rect rect, void *band) {
    (void)layer;
    gs_map_read_heights(map, rect, band);
    return sizeof(int32_t);
}

static size_t read_costs(const gs_map *map, int layer, gs_rect rect, void *band) {
    gs_map_read_costs(map, layer, rect, band);
    return sizeof(uint8_t);
}

static void pack(packer *k, band_reader *read, int layer) {
    const gs_map_def *def = gs_map_describe(k->map);
    for (int32_t y = 0; y < def->height; y += GS_BAND_ROWS) {
        gs_rect rect = record_band(def, y);
        size_t tile_size = read(k->map, layer, rect, k->band);
        deflate_into(k->out, &k->stream, k->band, (size_t)(rect.width * rect.height) * tile_size,
                     Z_NO_FLUSH);
    }
}

static bool write_tiles(buffer *out, const gs_map *map) {
    const gs_map_def *def = gs_map_describe(map);
    packer k = {out, {0}, map, gs_allocate(out->allocator, record_band_size(def))};
    bool started = k.band && deflateInit(&k.stream, Z_BEST_SPEED) == Z_OK;
    if (started) {
        pack(&k, read_terrain, 0);
        if (gs_map_has_heights(map))
            pack(&k, read_heights, 0);
        for (int layer = 0; layer < def->layer_count; layer++)
            if (gs_map_costly_layers(map) >> layer & 1)
                pack(&k, read_costs, layer);
        deflate_into(out, &k.stream, NULL, 0, Z_FINISH);
        deflateEnd(&k.stream);
    }
    gs_release(out->allocator, k.band, record_band_size(def));
    return started;
}

void record_write_map(buffer *out, const gs_map *map) {
    const gs_map_def *def = gs_map_describe(map);
    bool needs_later_format = record_map_needs_later_format(map);
    size_t start = begin_record(out, KIND_MAP, needs_later_format);
    stored_shape shape = {.width = def->width,
                          .height = def->height,
                          .tile_width = def->tile_size.x,
                          .tile_height = def->tile_size.y,
                          .origin_x = def->origin.x,
                          .origin_y = def->origin.y,
                          .outside_open = def->outside_open,
                          .layer_count = (uint8_t)def->layer_count,
                          .has_heights = gs_map_has_heights(map),
                          .obstacle_count = (uint32_t)gs_map_obstacle_count(map)};
    buffer_append(out, &shape, sizeof shape);
    if (needs_later_format)
        buffer_append(out, &(gs_layers){gs_map_costly_layers(map)}, sizeof(gs_layers));
    for (int i = 0; i < def->layer_count; i++)
        write_name(out, def->layer_names[i]);
    if (!write_obstacles(out, map) || !write_tiles(out, map))
        out->failure = BUFFER_NO_MEMORY;
    end_record(out, start);
}
