#include <gridsweep/costs.h>

#include "store/record.h"
#include "store/record_layout.h"

enum {
    COST_OF_A_LIST = 4096,
    COST_OF_AN_EDIT = 256
};

bool record_is_snapshot(const void *bytes, size_t length) {
    return length >= sizeof(record_header) &&
           ((const uint8_t *)bytes)[offsetof(record_header, kind)] == KIND_MAP;
}

typedef struct reader {
    const char *at, *end;
    uint8_t format;
} reader;

static bool take(reader *r, void *value, size_t size) {
    if (size > (size_t)(r->end - r->at))
        return false;
    memcpy(value, r->at, size);
    r->at += size;
    return true;
}

static bool take_name(reader *r, const char **name) {
    const char *end = memchr(r->at, '\0', (size_t)(r->end - r->at));
    *name = r->at;
    if (end)
        r->at = end + 1;
    return end != NULL;
}

static bool malformed(problem *p) {
    return problem_set(p, PROBLEM_DAMAGED_MAP, "a record is malformed");
}

static bool accept_status(gs_status status, problem *p) {
    return status == GS_OK || (status == GS_ERROR_MEMORY ? problem_out_of_memory(p) : malformed(p));
}

static bool open_record(reader *r, const void *bytes, size_t length, uint8_t kind, problem *p) {
    record_header header;
    if (length < sizeof header)
        return malformed(p);
    memcpy(&header, bytes, sizeof header);
    *r = (reader){(const char *)bytes + sizeof header, (const char *)bytes + length,
                  header.format_version};
    if (header.crc != record_crc(bytes, length))
        return problem_set(p, PROBLEM_DAMAGED_MAP, "a record fails its CRC");
    if (r->format > FORMAT_LATEST)
        return problem_set(p, PROBLEM_NEWER_FORMAT,
                           "a record has format %d, and this release reads up to %d", r->format,
                           FORMAT_LATEST);
    return (r->format >= FORMAT_FIRST && header.kind == kind && header.zero == 0) || malformed(p);
}

/* The id points into the record. */
static bool take_edit(reader *r, gs_edit *edit) {
    stored_edit stored;
    stored_extras extras = {0};
    if (!take(r, &stored, sizeof stored))
        return false;
    if (stored.flags & (IS_GATE | SETS_COST) &&
        (r->format == FORMAT_FIRST || !take(r, &extras, sizeof extras)))
        return false;
    *edit = (gs_edit){.op = stored.op,
                      .rect = {stored.x, stored.y, stored.width, stored.height},
                      .sets_blocks = stored.flags & SETS_BLOCKS,
                      .sets_height = stored.flags & SETS_HEIGHT,
                      .blocks = stored.blocks,
                      .height = stored.top,
                      .open_to = extras.open_to,
                      .cost_layers = extras.cost_layers,
                      .cost = extras.cost};
    return take_name(r, &edit->id);
}

static bool take_edits(reader *r, uint32_t count, buffer *edits, problem *p) {
    for (uint32_t i = 0; i < count; i++) {
        gs_edit edit;
        if (!take_edit(r, &edit))
            return malformed(p);
        buffer_append(edits, &edit, sizeof edit);
    }
    return !edits->failure || problem_out_of_memory(p);
}

uint64_t record_replay_cost(const gs_edit *edits, size_t count) {
    uint64_t cost = COST_OF_A_LIST;
    for (size_t i = 0; i < count; i++)
        cost += COST_OF_AN_EDIT + (uint64_t)edits[i].rect.width * (uint64_t)edits[i].rect.height;
    return cost;
}

const gs_map *record_apply_edits(const void *bytes, size_t length, const gs_map *map,
                                 const gs_allocator *scratch, uint64_t *cost, problem *p) {
    reader r = {0};
    uint32_t count = 0;
    buffer edits = {.allocator = scratch};
    const gs_map *edited = NULL;
    if (open_record(&r, bytes, length, KIND_EDITS, p) &&
        (take(&r, &count, sizeof count) || malformed(p)) && take_edits(&r, count, &edits, p) &&
        accept_status(gs_map_edit(map, (const void *)edits.data, count, &edited, NULL), p))
        *cost += record_replay_cost((const void *)edits.data, edits.length / sizeof(gs_edit));
    buffer_free(&edits);
    return edited;
}

/* What a snapshot says before its obstacles. */
typedef struct outline {
    stored_shape shape;
    gs_layers costly_layers;
    gs_map_def def;
} outline;

static bool take_outline(reader *r, outline *o) {
    const stored_shape *shape = &o->shape;
    gs_map_def *def = &o->def;
    if (!take(r, &o->shape, sizeof o->shape) || shape->layer_count > GS_MAX_LAYERS)
        return false;
    if (r->format != FORMAT_FIRST && !take(r, &o->costly_layers, sizeof o->costly_layers))
        return false;
    *def = (gs_map_def){.width = shape->width,
                        .height = shape->height,
                        .tile_size = {shape->tile_width, shape->tile_height},
                        .origin = {shape->origin_x, shape->origin_y},
                        .outside_open = shape->outside_open,
                        .layer_count = shape->layer_count};
    for (int i = 0; i < def->layer_count; i++)
        if (!take_name(r, &def->layer_names[i]))
            return false;
    return gs_map_def_check(def) == GS_OK;
}

typedef struct unpacker {
    z_stream stream;
    void *band;
    int32_t width;
    int result;
} unpacker;

static const void *unpack(unpacker *u, int32_t rows, size_t tile_size) {
    u->stream.next_out = u->band;
    u->stream.avail_out = (uInt)((size_t)(rows * u->width) * tile_size);
    u->result = inflate(&u->stream, Z_NO_FLUSH);
    return u->stream.avail_out == 0 ? u->band : NULL;
}

static const gs_layers *unpack_tiles(void *context, int32_t y, int32_t rows) {
    (void)y;
    return unpack(context, rows, sizeof(gs_layers));
}

static const int32_t *unpack_heights(void *context, int32_t y, int32_t rows) {
    (void)y;
    return unpack(context, rows, sizeof(int32_t));
}

/* Replaces `*map`, which the caller releases whatever the result. */
static gs_status unpack_costs(unpacker *u, int layer, const gs_map **map) {
    const int32_t height = gs_map_describe(*map)->height;
    for (int32_t y = 0; y < height; y += GS_BAND_ROWS) {
        gs_rect band = record_band(gs_map_describe(*map), y);
        const gs_map *costlier;
        gs_status status =
            gs_map_set_costs(*map, layer, band, unpack(u, band.height, sizeof(uint8_t)), &costlier);
        if (status != GS_OK)
            return status;
        gs_map_release(*map);
        *map = costlier;
    }
    return GS_OK;
}

/* By bands, so that any map which fitted the memory budget loads within it again. */
static gs_status take_terrain(reader *r, const outline *o, const gs_allocator *maps,
                              const gs_allocator *scratch, const gs_map **map) {
    const gs_map_def *def = &o->def;
    unpacker u = {.stream = {.next_in = (const Bytef *)r->at, .avail_in = (uInt)(r->end - r->at)},
                  .band = gs_allocate(scratch, record_band_size(def)),
                  .width = def->width};
    gs_status status = GS_ERROR_MEMORY;
    if (u.band && inflateInit(&u.stream) == Z_OK) {
        gs_map_source source = {
            unpack_tiles, o->shape.has_heights ? unpack_heights : NULL, &u, {0}};
        status = gs_map_create_from(def, &source, maps, map);
        for (int layer = 0; status == GS_OK && layer < GS_MAX_LAYERS; layer++)
            if (o->costly_layers >> layer & 1)
                status = unpack_costs(&u, layer, map);
        inflateEnd(&u.stream);
    }
    gs_release(scratch, u.band, record_band_size(def));
    return u.result == Z_MEM_ERROR ? GS_ERROR_MEMORY : status;
}

const gs_map *record_read_map(const void *bytes, size_t length, const gs_allocator *maps,
                              const gs_allocator *scratch, problem *p) {
    reader r = {0};
    outline o = {0};
    buffer obstacles = {.allocator = scratch};
    const gs_map *terrain = NULL, *map = NULL;
    if (open_record(&r, bytes, length, KIND_MAP, p) && (take_outline(&r, &o) || malformed(p)) &&
        take_edits(&r, o.shape.obstacle_count, &obstacles, p) &&
        accept_status(take_terrain(&r, &o, maps, scratch, &terrain), p))
        accept_status(
            gs_map_edit(terrain, (const void *)obstacles.data, o.shape.obstacle_count, &map, NULL),
            p);
    gs_map_release(terrain);
    buffer_free(&obstacles);
    return map;
}
