#include "store/record.h"

#define ZLIB_CONST
#include <zlib.h>

#include "support/little_endian.h"

enum {
    FORMAT_VERSION = 1,
    KIND_MAP = 'M',
    KIND_EDITS = 'E',
    SETS_BLOCKS = 1,
    SETS_HEIGHT = 2,

    COST_OF_A_LIST = 4096,
    COST_OF_AN_EDIT = 256
};

/* The stored structs have no padding. */
typedef struct record_header {
    uint8_t format_version, kind;
    uint16_t zero;
    uint32_t crc; /* of all that follows */
} record_header;

typedef struct stored_shape {
    int32_t width, height;
    double tile_width, tile_height, origin_x, origin_y;
    uint8_t outside_open, layer_count, has_heights, zero;
    uint32_t obstacle_count;
} stored_shape;

typedef struct stored_edit {
    uint8_t op, flags;
    uint16_t blocks;
    int32_t x, y, width, height, top;
} stored_edit;

_Static_assert(sizeof(record_header) == 8 && sizeof(stored_shape) == 48 &&
                   sizeof(stored_edit) == 24,
               "the stored layout must not change");

static size_t begin_record(buffer *out, uint8_t kind) {
    size_t start = out->length;
    buffer_append(out, &(record_header){FORMAT_VERSION, kind, 0, 0}, sizeof(record_header));
    return start;
}

static uint32_t crc_of(const void *record, size_t length) {
    return (uint32_t)crc32_z(0, (const Bytef *)record + sizeof(record_header),
                             length - sizeof(record_header));
}

static void end_record(buffer *out, size_t start) {
    if (out->failure)
        return;
    uint32_t crc = crc_of(out->data + start, out->length - start);
    memcpy(out->data + start + offsetof(record_header, crc), &crc, sizeof crc);
}

static void write_name(buffer *out, const char *name) {
    buffer_append(out, name, strlen(name) + 1);
}

static void write_edit(buffer *out, const gs_edit *edit) {
    stored_edit stored = {
        (uint8_t)edit->op,
        (uint8_t)(edit->sets_blocks * SETS_BLOCKS | edit->sets_height * SETS_HEIGHT),
        edit->blocks,
        edit->rect.x,
        edit->rect.y,
        edit->rect.width,
        edit->rect.height,
        edit->height};
    buffer_append(out, &stored, sizeof stored);
    write_name(out, edit->op == GS_EDIT_FILL ? "" : edit->id);
}

void record_write_edits(buffer *out, const gs_edit *edits, size_t count) {
    size_t start = begin_record(out, KIND_EDITS);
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
                                   .id = obstacles[i]->id});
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

static size_t band_size(const gs_map_def *def) {
    return (size_t)def->width * GS_BAND_ROWS * sizeof(int32_t);
}

/* Packs terrain, then any heights, a band of rows at a time so that scratch stays small. */
static bool write_tiles(buffer *out, const gs_map *map) {
    const gs_map_def *def = gs_map_describe(map);

    void *band = gs_allocate(out->allocator, band_size(def));
    z_stream stream = {0};
    bool started = band && deflateInit(&stream, Z_BEST_SPEED) == Z_OK;
    for (int heights = 0; started && heights <= gs_map_has_heights(map); heights++) {
        for (int32_t y = 0; y < def->height; y += GS_BAND_ROWS) {
            gs_rect rect = {0, y, def->width,
                            def->height - y < GS_BAND_ROWS ? def->height - y : GS_BAND_ROWS};
            if (heights)
                gs_map_read_heights(map, rect, band);
            else
                gs_map_read_terrain(map, rect, band);
            size_t tile_size = heights ? sizeof(int32_t) : sizeof(gs_layers);
            deflate_into(out, &stream, band, (size_t)rect.width * (size_t)rect.height * tile_size,
                         Z_NO_FLUSH);
        }
    }
    if (started) {
        deflate_into(out, &stream, NULL, 0, Z_FINISH);
        deflateEnd(&stream);
    }
    gs_release(out->allocator, band, band_size(def));
    return started;
}

void record_write_map(buffer *out, const gs_map *map) {
    const gs_map_def *def = gs_map_describe(map);
    size_t start = begin_record(out, KIND_MAP);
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
    for (int i = 0; i < def->layer_count; i++)
        write_name(out, def->layer_names[i]);
    if (!write_obstacles(out, map) || !write_tiles(out, map))
        out->failure = BUFFER_NO_MEMORY;
    end_record(out, start);
}

bool record_is_snapshot(const void *bytes, size_t length) {
    return length >= sizeof(record_header) &&
           ((const uint8_t *)bytes)[offsetof(record_header, kind)] == KIND_MAP;
}

typedef struct reader {
    const char *at, *end;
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
    *r = (reader){(const char *)bytes + sizeof header, (const char *)bytes + length};
    if (header.format_version != FORMAT_VERSION)
        return problem_set(p, PROBLEM_DAMAGED_MAP,
                           "a record has format %d, which this release does not read",
                           header.format_version);
    if (header.crc != crc_of(bytes, length))
        return problem_set(p, PROBLEM_DAMAGED_MAP, "a record fails its CRC");
    return (header.kind == kind && header.zero == 0) || malformed(p);
}

/* The ids point into the record. */
static bool take_edits(reader *r, uint32_t count, buffer *edits, problem *p) {
    for (uint32_t i = 0; i < count; i++) {
        stored_edit stored;
        const char *id;
        if (!take(r, &stored, sizeof stored) || !take_name(r, &id))
            return malformed(p);
        gs_edit edit = {.op = stored.op,
                        .rect = {stored.x, stored.y, stored.width, stored.height},
                        .sets_blocks = stored.flags & SETS_BLOCKS,
                        .sets_height = stored.flags & SETS_HEIGHT,
                        .blocks = stored.blocks,
                        .height = stored.top,
                        .id = id};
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
        *cost += record_replay_cost((const void *)edits.data, count);
    buffer_free(&edits);
    return edited;
}

static bool take_def(reader *r, stored_shape *shape, gs_map_def *def) {
    if (!take(r, shape, sizeof *shape) || shape->layer_count > GS_MAX_LAYERS)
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

/* By bands, so that any map which fitted the memory budget loads within it again. */
static gs_status take_terrain(reader *r, const gs_map_def *def, bool has_heights,
                              const gs_allocator *maps, const gs_allocator *scratch,
                              const gs_map **map) {
    unpacker u = {.stream = {.next_in = (const Bytef *)r->at, .avail_in = (uInt)(r->end - r->at)},
                  .band = gs_allocate(scratch, band_size(def)),
                  .width = def->width};
    gs_status status = GS_ERROR_MEMORY;
    if (u.band && inflateInit(&u.stream) == Z_OK) {
        gs_map_source source = {unpack_tiles, has_heights ? unpack_heights : NULL, &u, {0}};
        status = gs_map_create_from(def, &source, maps, map);
        inflateEnd(&u.stream);
    }
    gs_release(scratch, u.band, band_size(def));
    return u.result == Z_MEM_ERROR ? GS_ERROR_MEMORY : status;
}

const gs_map *record_read_map(const void *bytes, size_t length, const gs_allocator *maps,
                              const gs_allocator *scratch, problem *p) {
    reader r = {0};
    stored_shape shape = {0};
    gs_map_def def = {0};
    buffer obstacles = {.allocator = scratch};
    const gs_map *terrain = NULL, *map = NULL;
    if (open_record(&r, bytes, length, KIND_MAP, p) &&
        (take_def(&r, &shape, &def) || malformed(p)) &&
        take_edits(&r, shape.obstacle_count, &obstacles, p) &&
        accept_status(take_terrain(&r, &def, shape.has_heights, maps, scratch, &terrain), p))
        accept_status(
            gs_map_edit(terrain, (const void *)obstacles.data, shape.obstacle_count, &map, NULL),
            p);
    gs_map_release(terrain);
    buffer_free(&obstacles);
    return map;
}
