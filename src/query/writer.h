/* Where a query puts its results. It does not know which encoding is behind the methods.
 *
 * A failure sticks in the buffer, so whoever runs the query checks once, at the end. */
#ifndef QUERY_WRITER_H
#define QUERY_WRITER_H

#include <gridsweep/sweep.h>

#include "support/buffer.h"

/* Stands in a column for a point that is absent. Queries find it out of range. */
#define NO_POINT ((gs_point){INT32_MIN, INT32_MIN})

typedef enum column_type {
    COLUMN_POINTS,   /* gs_point; NO_POINT is null */
    COLUMN_COSTS,    /* double, rounded as by write_rounded; infinity is null */
    COLUMN_INTEGERS, /* int32_t */
    COLUMN_BITS,     /* uint32_t */
    COLUMN_CODES,    /* uint8_t, as numbers */
    COLUMN_FLAGS,    /* uint8_t, 0 or 1, as false or true */
    COLUMN_VERDICTS  /* uint8_t, a gs_verdict, as true, false or null */
} column_type;

typedef struct writer_methods {
    void (*begin_object)(buffer *out), (*end_object)(buffer *out);
    void (*begin_list)(buffer *out), (*end_list)(buffer *out);
    void (*key)(buffer *out, const char *name, size_t length); /* a name that needs no escapes */
    void (*null)(buffer *out);
    void (*flag)(buffer *out, bool flag);
    void (*integer)(buffer *out, int64_t integer);
    void (*exact)(buffer *out, double number);
    void (*rounded)(buffer *out, double number);
    void (*height)(buffer *out, int32_t height);
    void (*text)(buffer *out, const char *text);
    void (*point)(buffer *out, const gs_map *map, gs_point point);
    void (*tile)(buffer *out, gs_tile tile);
    void (*bytes)(buffer *out, const void *bytes, size_t length, gs_meter *meter);
    void (*column)(buffer *out, const gs_map *map, column_type type, const void *entries,
                   size_t count);
    /* Only the raw form has this. It keeps a reply's bulk and drops all else. */
    void (*hit_records)(buffer *out, const gs_map *map, const uint8_t *verdicts, const gs_hit *hits,
                        size_t count);
} writer_methods;

typedef struct writer {
    const writer_methods *methods;
    buffer *out;
} writer;

static inline bool writer_is_raw(writer w) {
    return w.methods->hit_records != NULL;
}

/* `name` is a string literal. */
#define WRITE_KEY(w, name) (w).methods->key((w).out, "" name, sizeof(name) - 1)

/* `name` passes gs_name_is_valid. */
static inline void write_key(writer w, const char *name) {
    w.methods->key(w.out, name, strlen(name));
}

static inline void write_begin_object(writer w) {
    w.methods->begin_object(w.out);
}

static inline void write_end_object(writer w) {
    w.methods->end_object(w.out);
}

static inline void write_begin_list(writer w) {
    w.methods->begin_list(w.out);
}

static inline void write_end_list(writer w) {
    w.methods->end_list(w.out);
}

static inline void write_null(writer w) {
    w.methods->null(w.out);
}

static inline void write_flag(writer w, bool flag) {
    w.methods->flag(w.out, flag);
}

static inline void write_integer(writer w, int64_t integer) {
    w.methods->integer(w.out, integer);
}

/* In both, a number that is not finite is null. Rounding keeps twelve digits. */
static inline void write_exact(writer w, double number) {
    w.methods->exact(w.out, number);
}

static inline void write_rounded(writer w, double number) {
    w.methods->rounded(w.out, number);
}

/* Heights and points are given as the shortest decimals that snap back to them. */
static inline void write_height(writer w, int32_t height) {
    w.methods->height(w.out, height);
}

static inline void write_point(writer w, const gs_map *map, gs_point point) {
    w.methods->point(w.out, map, point);
}

static inline void write_pair(writer w, gs_vec2 pair) {
    write_begin_list(w);
    write_exact(w, pair.x);
    write_exact(w, pair.y);
    write_end_list(w);
}

static inline void write_tile(writer w, gs_tile tile) {
    w.methods->tile(w.out, tile);
}

static inline void write_rect(writer w, gs_rect rect) {
    write_begin_list(w);
    write_integer(w, rect.x);
    write_integer(w, rect.y);
    write_integer(w, rect.width);
    write_integer(w, rect.height);
    write_end_list(w);
}

/* Any bytes may be given: those that are not UTF-8 become U+FFFD. */
static inline void write_text(writer w, const char *text) {
    w.methods->text(w.out, text);
}

/* A list of the layers' names. */
static inline void write_layers(writer w, const gs_map *map, gs_layers layers) {
    const gs_map_def *def = gs_map_describe(map);
    write_begin_list(w);
    for (int i = 0; i < def->layer_count; i++)
        if (layers >> i & 1)
            write_text(w, def->layer_names[i]);
    write_end_list(w);
}

/* Bit n of `teams` is team n. */
static inline void write_teams(writer w, uint32_t teams) {
    write_begin_list(w);
    for (; teams; teams &= teams - 1)
        write_integer(w, __builtin_ctz(teams));
    write_end_list(w);
}

/* Base64 in JSON. */
static inline void write_bytes(writer w, const void *bytes, size_t length) {
    w.methods->bytes(w.out, bytes, length, NULL);
}

/* For so many that writing them must be able to stop. It counts a unit of work for each. */
static inline void write_metered_bytes(writer w, const void *bytes, size_t length,
                                       gs_meter *meter) {
    w.methods->bytes(w.out, bytes, length, meter);
}

#define ROOM_AFTER_BYTES 16 /* so that closing the reply does not move them */

/* For a writer's `bytes`. Only the last piece may not be a multiple of three, as base64 needs. */
static inline void append_in_pieces(buffer *out, void (*append)(buffer *, const void *, size_t),
                                    const void *bytes, size_t length, gs_meter *meter) {
    const size_t most = (size_t)3 << 15;
    for (size_t done = 0; done < length; done += most) {
        size_t piece = length - done < most ? length - done : most;
        if (!gs_meter_add(meter, piece))
            return;
        append(out, (const char *)bytes + done, piece);
    }
}

/* A list in JSON, and a typed array in CBOR. `map` is for points. */
static inline void write_column(writer w, const gs_map *map, column_type type, const void *entries,
                                size_t count) {
    w.methods->column(w.out, map, type, entries, count);
}

#endif
