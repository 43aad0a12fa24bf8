/* los in bulk, from JSON or from packed floats. */
#include <math.h>

#include "api/hits.h"
#include "api/ignore_work.h"
#include "api/ray_records.h"
#include "api/sight_fields.h"
#include "support/limits.h"

enum {
    COORDINATES = 4,
    RAYS_A_CHUNK = 1024, /* with hits, which are too large to hold for every ray */
    WORK_OF_A_RAY = 8
};

typedef struct rays_input {
    gs_point from, to; /* of a ray that is an object */
    const cJSON *list;
    bool hits, has_encoding;
    gs_encoding encoding;
    filter_input walls;
    heights_input heights;
} rays_input;

static const char *const encodings[] = {[GS_ENCODING_F32] = "f32", [GS_ENCODING_F64] = "f64", NULL};

static const field fields[] = {
    {"rays", FIELD_LIST, offsetof(rays_input, list),
     "Each is [ax, ay, bx, by], or an object with the fields of los.",
     .item_schema = SCHEMA_EITHER(SCHEMA_TUPLE(SCHEMA_OR_NULL(SCHEMA_NUMBER), 4), SCHEMA_OBJECT)},
    SIGHT_FIELDS(rays_input),
    {"hits", FIELD_FLAG, offsetof(rays_input, hits), .help = "Add each ray's first hit."},
    {"encoding", FIELD_CHOICE, offsetof(rays_input, encoding),
     "The numbers of a packed body; f32 by default.", .choices = encodings,
     .given = GIVEN(rays_input, has_encoding)},
    {0},
};

static const field own_fields[] = {SEGMENT_FIELDS(rays_input), SIGHT_FIELDS(rays_input), {0}};

static bool check_count(call *c, size_t count) {
    return count <= LIMIT_RAYS || problem_set(c->problem, PROBLEM_BODY_TOO_LARGE,
                                              "a request may have at most %zu rays", LIMIT_RAYS);
}

static bool spend_on_tiles(call *c, const rays_input *in, uint64_t tiles) {
    return heights_of(c->map, &in->heights) ? exchange_spend(c->exchange, tiles * WORK_OF_A_TOP)
                                            : exchange_spend_skipping(c->exchange, tiles);
}

static bool spend_on(call *c, const rays_input *in, const gs_rays *rays) {
    exchange *x = c->exchange;
    x->rays += rays->count;
    const gs_map_def *def = gs_map_describe(c->map);
    if (!exchange_spend(x, rays->count * (in->hits ? work_of_a_hit(c->map) : WORK_OF_A_RAY)))
        return false;
    /* Measuring a plain ray costs as much as sweeping it: do so only near the limit. */
    uint64_t tiles = rays->count * (uint64_t)(def->width + def->height);
    if (heights_of(c->map, &in->heights) || in->walls.ignore.count ||
        tiles > (LIMIT_WORK - x->work) / 2) {
        tiles = 0;
        gs_point from, to;
        for (size_t i = 0; i < rays->count; i++)
            if (gs_rays_get(c->map, rays, i, &from, &to) == GS_OK)
                tiles += segment_tiles(c->map, from, to);
    }
    gs_filter filter = filter_of(&in->walls);
    return spend_on_tiles(c, in, tiles) &&
           ignore_spend_on_lines(c, &filter, (gs_rect){0, 0, def->width, def->height}, rays->count,
                                 tiles);
}

static size_t ray_size(gs_encoding encoding) {
    return COORDINATES * (encoding == GS_ENCODING_F64 ? sizeof(double) : sizeof(float));
}

/* Up to RAYS_A_CHUNK rays, from number `first` on. */
static gs_rays chunk_of(const gs_rays *rays, size_t first) {
    gs_rays chunk = *rays;
    chunk.coordinates = (const char *)rays->coordinates + first * ray_size(rays->encoding);
    chunk.count = rays->count - first < RAYS_A_CHUNK ? rays->count - first : RAYS_A_CHUNK;
    return chunk;
}

static void sweep_rays(const call *c, const rays_input *in, const gs_rays *rays, uint8_t *verdicts,
                       gs_hit *hits) {
    gs_filter filter = filter_of(&in->walls);
    gs_los_rays(c->map, rays, &filter, heights_of(c->map, &in->heights), verdicts, hits);
}

static bool answer_packed(call *c, const rays_input *in) {
    size_t length = c->packed_body->length, size = ray_size(in->encoding);
    if (length % size)
        return problem_set(c->problem, PROBLEM_BAD_REQUEST,
                           "the body has %zu bytes, which is not a whole number of %s rays of %zu",
                           length, encodings[in->encoding], size);
    gs_rays rays = {
        c->packed_body->data, length / size, in->encoding, c->exchange->service->simd, {0}};
    if (!check_count(c, rays.count) || !spend_on(c, in, &rays))
        return false;

    call_reply_bytes(c);
    if (!in->hits) {
        sweep_rays(c, in, &rays, buffer_extend(c->out, rays.count), NULL);
        return true;
    }
    buffer_reserve(c->out, rays.count * RAY_RECORD_SIZE);
    for (size_t first = 0; first < rays.count && !c->out->failure; first += RAYS_A_CHUNK) {
        uint8_t verdicts[RAYS_A_CHUNK];
        gs_hit hits[RAYS_A_CHUNK];
        gs_rays chunk = chunk_of(&rays, first);
        sweep_rays(c, in, &chunk, verdicts, hits);
        ray_records_write(c->out, c->map, verdicts, hits, chunk.count);
    }
    return true;
}

/* A null coordinate, which is how JavaScript writes NaN, makes the ray invalid. So does a ray that
 * is an object, until sweep_own gives it its answer. */
static bool read_ray(call *c, const cJSON *ray, double *coordinates) {
    if (json_read_numbers(ray, coordinates, COORDINATES))
        return true;
    for (int i = 0; i < COORDINATES; i++)
        coordinates[i] = NAN;
    if (json_is(ray, cJSON_Object))
        return true;
    bool fits = json_is(ray, cJSON_Array) && cJSON_GetArraySize(ray) == COORDINATES;
    for (const cJSON *item = ray->child; fits && item; item = item->next)
        fits = json_is(item, cJSON_Number | cJSON_NULL);
    return fits || problem_set(c->problem, PROBLEM_INVALID_FIELD,
                               "a ray must be four numbers, [ax, ay, bx, by], or an object");
}

static bool read_rays(call *c, const cJSON *list, buffer *coordinates, gs_rays *rays) {
    for (const cJSON *ray = list->child; ray; ray = ray->next, rays->count++) {
        double *room = buffer_extend(coordinates, ray_size(GS_ENCODING_F64));
        if (!room)
            return problem_out_of_memory(c->problem);
        if (!read_ray(c, ray, room))
            return problem_within(c->problem, "rays", rays->count);
    }
    rays->coordinates = coordinates->data;
    return check_count(c, rays->count);
}

static bool sweep_own(call *c, const rays_input *shared, const cJSON *ray, uint8_t *verdict,
                      gs_hit *hit) {
    rays_input in = *shared;
    binder b = {own_fields, &in, c->map, c->problem, .keeps_layer = true, .keeps_far_points = true};
    if (!bind_object(&b, ray, NULL) || !bind_finish(&b) ||
        !spend_on_tiles(c, &in, segment_tiles(c->map, in.from, in.to)))
        return false;
    gs_filter filter = filter_of(&in.walls);
    if (!ignore_spend_on_line(c, &filter, in.from, in.to, false))
        return false;
    *verdict =
        (uint8_t)gs_los(c->map, in.from, in.to, &filter, heights_of(c->map, &in.heights), hit);
    return true;
}

/* Fills `verdicts`, and appends the hits to the open array if they are wanted. */
static bool sweep_list(call *c, const rays_input *in, const gs_rays *rays, uint8_t *verdicts) {
    const cJSON *ray = in->list->child;
    for (size_t first = 0; first < rays->count; first += RAYS_A_CHUNK) {
        gs_hit hits[RAYS_A_CHUNK];
        gs_rays chunk = chunk_of(rays, first);
        sweep_rays(c, in, &chunk, verdicts + first, in->hits ? hits : NULL);
        for (size_t i = 0; i < chunk.count; i++, ray = ray->next) {
            uint8_t *verdict = &verdicts[first + i];
            if (json_is(ray, cJSON_Object) && !sweep_own(c, in, ray, verdict, &hits[i]))
                return problem_within(c->problem, "rays", first + i);
            if (in->hits && *verdict == GS_BLOCKED)
                hit_write(c->out, c->map, &hits[i]);
            else if (in->hits)
                json_null(c->out);
        }
    }
    return true;
}

static bool write_answers(call *c, const rays_input *in, const gs_rays *rays, uint8_t *verdicts) {
    if (in->hits) {
        JSON_KEY(c->out, "hits");
        json_begin_array(c->out);
    }
    if (!sweep_list(c, in, rays, verdicts))
        return false;
    if (in->hits)
        json_end_array(c->out);

    /* Copies of one size, so that the verdicts cause no branches. */
    static const char words[][8] = {"true,", "false,", "null,"};
    JSON_KEY(c->out, "clear");
    json_begin_array(c->out);
    char *at = buffer_reserve(c->out, rays->count * sizeof *words);
    for (size_t i = 0; at && i < rays->count; i++) {
        memcpy(at, words[verdicts[i]], sizeof *words);
        at += strlen("true,") + (verdicts[i] == GS_BLOCKED);
    }
    if (at && rays->count)
        c->out->length = (size_t)(at - c->out->data) - 1;
    json_end_array(c->out);
    return true;
}

static bool answer_list(call *c, const rays_input *in) {
    buffer coordinates = {.allocator = c->scratch}, verdicts = coordinates;
    gs_rays rays = {.encoding = GS_ENCODING_F64, .simd = c->exchange->service->simd};
    bool answered = read_rays(c, in->list, &coordinates, &rays) && spend_on(c, in, &rays) &&
                    (buffer_extend(&verdicts, rays.count) || problem_out_of_memory(c->problem)) &&
                    write_answers(c, in, &rays, (uint8_t *)verdicts.data);
    buffer_free(&coordinates);
    buffer_free(&verdicts);
    return answered;
}

static bool run(call *c, const void *input) {
    const rays_input *in = input;
    if (c->packed_body)
        return answer_packed(c, in);
    if (in->has_encoding)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "encoding",
                                "'encoding' is for a body sent as " MEDIA_BYTES);
    if (!in->list)
        return problem_in_field(
            c->problem, PROBLEM_MISSING_FIELD, "rays",
            "send {\"rays\": [[ax, ay, bx, by], ...]}, or floats as " MEDIA_BYTES);
    return answer_list(c, in);
}

static const reply_member reply[] = {
    {"clear", SCHEMA_ARRAY(SCHEMA_OR_NULL(SCHEMA_BOOLEAN)),
     "For each ray, whether it is clear; null if it is invalid.", false},
    {"hits", SCHEMA_ARRAY(SCHEMA_OR_NULL(SCHEMA_HIT)), "With hits: each ray's first, or null.",
     true},
    {0},
};

const query query_rays = {
    .name = "rays",
    .summary = "Many lines of sight at once, as JSON or packed floats.",
    .fields = fields,
    .input_size = sizeof(rays_input),
    .reply = reply,
    .post_only = true,
    .packed_limit = LIMIT_RAYS * COORDINATES * sizeof(double),
    .run = run,
};
