/* los in bulk, from a list or from packed floats. */
#include <math.h>

#include "query/parts/hits.h"
#include "query/parts/sight_fields.h"
#include "support/limits.h"

enum {
    COORDINATES = 4,
    RAYS_A_CHUNK = 1024, /* with hits, which are too large to hold for every ray */
    LIKELY_WORK_OF_A_RAY = 16,
    WORK_OF_A_LISTED_RAY = 16,
    WORK_OF_A_BOUND_RAY = 256
};

typedef struct rays_input {
    gs_point from, to; /* of a ray that is an object */
    const input_value *rays;
    bool hits, has_encoding;
    gs_encoding encoding;
    walls_input walls;
    heights_input heights;
} rays_input;

static const char *const encodings[] = {[GS_ENCODING_F32] = "f32", [GS_ENCODING_F64] = "f64", NULL};

static const field fields[] = {
    {"rays", FIELD_VALUE, offsetof(rays_input, rays),
     "Each is [ax, ay, bx, by], or an object with the fields of los.",
     .schema = SCHEMA_ARRAY(
         SCHEMA_EITHER(SCHEMA_TUPLE(SCHEMA_OR_NULL(SCHEMA_NUMBER), 4), SCHEMA_NAMED("Ray")))},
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

static size_t ray_size(gs_encoding encoding) {
    return COORDINATES * (encoding == GS_ENCODING_F64 ? sizeof(double) : sizeof(float));
}

static bool read_bytes(call *c, const rays_input *in, gs_rays *rays) {
    const size_t length = in->rays->count, size = ray_size(in->encoding);
    if (length % size)
        return problem_set(c->problem, PROBLEM_BAD_REQUEST,
                           "the body has %zu bytes, which is not a whole number of %s rays of %zu",
                           length, encodings[in->encoding], size);
    *rays = (gs_rays){in->rays->bytes, length / size, .encoding = in->encoding};
    return check_count(c, rays->count);
}

/* Floats are swept where they lie. */
static bool read_packed(call *c, const input_value *packed, gs_rays *rays) {
    if (packed->count % COORDINATES)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "rays",
                                "'rays' has %u numbers, but each ray takes 4", packed->count);
    *rays = (gs_rays){packed->bytes, packed->count / COORDINATES,
                      .encoding =
                          packed->packed_type == PACKED_F32 ? GS_ENCODING_F32 : GS_ENCODING_F64};
    if (!check_count(c, rays->count))
        return false;
    if (packed->packed_type == PACKED_F32 || packed->packed_type == PACKED_F64)
        return true;
    double *widened = call_allocate(c, packed->count, sizeof *widened);
    rays->coordinates = widened;
    return widened && value_read_numbers(packed, widened, packed->count);
}

/* A null coordinate, which is how JavaScript writes NaN, makes the ray invalid. So does a ray that
 * is an object, until sweep_own gives it its answer. */
static bool read_ray(call *c, const input_value *ray, double *coordinates) {
    if (value_read_numbers(ray, coordinates, COORDINATES))
        return true;
    for (int i = 0; i < COORDINATES; i++)
        coordinates[i] = NAN;
    if (ray->kind == VALUE_OBJECT)
        return true;
    bool fits = ray->kind == VALUE_LIST && ray->count == COORDINATES;
    for (const input_value *item = fits ? ray->first : NULL; fits && item; item = item->next)
        fits = item->kind == VALUE_NUMBER || item->kind == VALUE_NULL;
    return fits || problem_set(c->problem, PROBLEM_INVALID_FIELD,
                               "a ray must be four numbers, [ax, ay, bx, by], or an object");
}

static bool read_list(call *c, const input_value *list, gs_rays *rays) {
    if (!check_count(c, list->count) ||
        !gs_meter_add(&c->meter, (uint64_t)list->count * WORK_OF_A_LISTED_RAY))
        return false;
    double *coordinates = call_allocate(c, list->count, ray_size(GS_ENCODING_F64));
    if (!coordinates)
        return false;
    *rays = (gs_rays){coordinates, .encoding = GS_ENCODING_F64};
    for (const input_value *ray = list->first; ray; ray = ray->next, rays->count++)
        if (!read_ray(c, ray, coordinates + rays->count * COORDINATES))
            return problem_within(c->problem, "rays", rays->count);
    return true;
}

static bool read_rays(call *c, const rays_input *in, gs_rays *rays) {
    if (value_is(in->rays, VALUE_BYTES))
        return read_bytes(c, in, rays);
    if (in->has_encoding)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "encoding",
                                "'encoding' is for a body sent as application/octet-stream");
    if (!in->rays)
        return problem_in_field(
            c->problem, PROBLEM_MISSING_FIELD, "rays",
            "send {\"rays\": [[ax, ay, bx, by], ...]}, or floats as application/octet-stream");
    if (in->rays->kind == VALUE_PACKED)
        return read_packed(c, in->rays, rays);
    if (in->rays->kind == VALUE_LIST)
        return read_list(c, in->rays, rays);
    return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "rays", "'rays' must be an array");
}

static bool sweep_own(call *c, const rays_input *shared, const input_value *ray, uint8_t *verdict,
                      gs_hit *hit) {
    rays_input in = *shared;
    binder b = binder_for(c, own_fields, &in);
    b.keeps_layer = b.keeps_far_points = true;
    walls w;
    if (!bind_object(&b, ray, NULL) || !bind_finish(&b) || !walls_of(c, &in.walls, &w))
        return false;
    *verdict =
        (uint8_t)gs_los(w.map, in.from, in.to, &w.filter, heights_of(c->map, &in.heights), hit);
    return gs_meter_add(&c->meter, WORK_OF_A_BOUND_RAY);
}

/* A request's rays, on their way through in chunks. */
typedef struct volley {
    const rays_input *in;
    walls walls;
    gs_rays rays;
    uint8_t *verdicts;
    const input_value *next_listed; /* NULL if the rays are packed */
} volley;

/* `hits` may be NULL. */
static query_outcome sweep_chunk(call *c, volley *v, size_t first, size_t count, gs_hit *hits) {
    gs_rays chunk = v->rays;
    chunk.coordinates = (const char *)chunk.coordinates + first * ray_size(chunk.encoding);
    chunk.count = count;
    gs_status status = gs_los_rays(v->walls.map, &chunk, &v->walls.filter,
                                   heights_of(c->map, &v->in->heights), v->verdicts + first, hits);
    if (status != GS_OK)
        return call_outcome(c, "rays", status);
    for (size_t i = 0; i < count && v->next_listed; i++, v->next_listed = v->next_listed->next) {
        if (v->next_listed->kind == VALUE_OBJECT &&
            !sweep_own(c, v->in, v->next_listed, &v->verdicts[first + i], hits ? &hits[i] : NULL)) {
            problem_within(c->problem, "rays", first + i);
            return QUERY_REFUSED;
        }
    }
    return QUERY_ANSWERED;
}

static void write_hits(call *c, const uint8_t *verdicts, const gs_hit *hits, size_t count) {
    if (writer_is_raw(c->out)) {
        c->out.methods->hit_records(c->out.out, c->map, verdicts, hits, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i] == GS_BLOCKED)
            hit_write(c, &hits[i]);
        else
            write_null(c->out);
    }
}

static query_outcome sweep_with_hits(call *c, volley *v) {
    WRITE_KEY(c->out, "hits");
    write_begin_list(c->out);
    for (size_t first = 0; first < v->rays.count && !c->out.out->failure; first += RAYS_A_CHUNK) {
        gs_hit hits[RAYS_A_CHUNK];
        size_t count = v->rays.count - first < RAYS_A_CHUNK ? v->rays.count - first : RAYS_A_CHUNK;
        query_outcome outcome = sweep_chunk(c, v, first, count, hits);
        if (outcome != QUERY_ANSWERED)
            return outcome;
        write_hits(c, v->verdicts + first, hits, count);
    }
    write_end_list(c->out);
    return QUERY_ANSWERED;
}

static query_outcome run(call *c, const void *input) {
    const rays_input *in = input;
    volley v = {in, .next_listed = value_is(in->rays, VALUE_LIST) ? in->rays->first : NULL};
    if (!read_rays(c, in, &v.rays) || !walls_of(c, &in->walls, &v.walls))
        return QUERY_REFUSED;
    if (!call_expect(c, v.rays.count * (in->hits ? WORK_OF_A_WRITTEN_HIT : LIKELY_WORK_OF_A_RAY)))
        return QUERY_STOPPED;
    v.rays.simd = c->simd;
    v.verdicts = call_allocate(c, v.rays.count, 1);
    if (!v.verdicts)
        return QUERY_REFUSED;
    query_outcome outcome =
        in->hits ? sweep_with_hits(c, &v) : sweep_chunk(c, &v, 0, v.rays.count, NULL);
    if (outcome != QUERY_ANSWERED)
        return outcome;
    c->tally.counts[TALLY_RAYS] += (uint32_t)v.rays.count;
    /* A raw hit has its verdict in it. */
    if (!in->hits || !writer_is_raw(c->out)) {
        WRITE_KEY(c->out, "clear");
        write_column(c->out, c->map, COLUMN_VERDICTS, v.verdicts, v.rays.count);
    }
    return QUERY_ANSWERED;
}

static const reply_member reply[] = {
    {"clear", SCHEMA_COLUMN(SCHEMA_OR_NULL(SCHEMA_BOOLEAN), "Uint8Array"),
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
    .objects = (const named_fields[]){{"Ray", own_fields}, {0}},
    .needs_a_body = true,
    .raw_field = "rays",
    .raw_limit = LIMIT_RAYS * COORDINATES * sizeof(double),
    .run = run,
};
