#include "query/bind/column.h"

#include <math.h>

#include "query/bind/bulk.h"

enum {
    WORK_OF_AN_ENTRY = 8,
    NUMBERS_A_PIECE = 240 /* whole entries of any size */
};

static size_t entry_size(const field *f) {
    switch (f->kind) {
    case FIELD_INTEGER:
        return sizeof(int64_t);
    case FIELD_HEIGHT:
        return sizeof(int32_t);
    case FIELD_POINT:
        return sizeof(gs_point);
    case FIELD_NAME:
        return sizeof(const char *);
    case FIELD_LAYER:
        return sizeof(int);
    default:
        return field_number_count(f) * sizeof(double);
    }
}

static column *column_of(const binder *b, const field *f) {
    return (column *)((char *)b->input + f->offset);
}

static void store_null(const field *f, void *entry) {
    if (f->kind == FIELD_POINT)
        *(gs_point *)entry = NO_POINT;
    else if (f->kind == FIELD_LAYER)
        *(int *)entry = -1;
    else
        *(const char **)entry = NULL;
}

static bool store_entry(binder *b, const field *f, const field_value *v, void *entry) {
    if (!f->allows_null || v->given->kind != VALUE_NULL)
        return field_value_store(b, f, v, entry);
    store_null(f, entry);
    return true;
}

/* Makes room for a list of `count` entries, if the table's other lists have as many. */
static char *begin_list(binder *b, const field *f, const char *name, size_t count, column *target) {
    if (count > f->most_entries) {
        problem_in_field(b->problem, PROBLEM_BODY_TOO_LARGE, name,
                         "'%s' may have at most %zu entries, not %zu", name, f->most_entries,
                         count);
        return NULL;
    }
    if (b->first_list && column_of(b, b->first_list)->count != count) {
        problem_in_field(b->problem, PROBLEM_INVALID_FIELD, name,
                         "'%s' has %zu entries, but '%s' has %zu; give one for each, or a single "
                         "value for all",
                         name, count, b->first_list->name, column_of(b, b->first_list)->count);
        return NULL;
    }
    if (!b->first_list) {
        if (!call_expect(b->call, count * b->work_of_a_unit))
            return NULL;
        b->first_list = f;
    }
    char *entries = call_allocate(b->call, count, entry_size(f));
    *target = (column){entries, count, false};
    return entries;
}

static bool store_list(binder *b, const field *f, const field_value *v, column *target) {
    char *entries = begin_list(b, f, v->name, v->given->count, target);
    if (!entries)
        return false;
    const size_t size = entry_size(f);
    field_value item = {v->name, v->names_tile, v->given->first};
    for (size_t i = 0; item.given; i++, item.given = item.given->next)
        if (!store_entry(b, f, &item, entries + i * size))
            return problem_within(b->problem, v->name, i);
    return true;
}

/* Stores `count` entries, from entry `first` on. */
static bool store_numbers(binder *b, const field *f, const field_value *v, const double *numbers,
                          size_t first, size_t count, char *entries) {
    const size_t size = entry_size(f);
    if (!v->names_tile && bulk_store(b->map, f, numbers, count, entries + first * size))
        return true;
    for (size_t i = first; i < first + count; i++, numbers += field_number_count(f)) {
        if (f->allows_null && isnan(numbers[0]))
            store_null(f, entries + i * size);
        else if (!field_numbers_store(b, f, v, numbers, entries + i * size))
            return problem_within(b->problem, v->name, i);
    }
    return true;
}

/* A piece at a time, so that the widened numbers stay in the nearest cache. */
static bool store_packed(binder *b, const field *f, const field_value *v, char *entries) {
    const size_t each = field_number_count(f);
    input_value piece = *v->given;
    for (size_t done = 0; done < v->given->count; done += piece.count) {
        const size_t left = v->given->count - done;
        double numbers[NUMBERS_A_PIECE];
        piece.count = left < NUMBERS_A_PIECE ? (uint32_t)left : NUMBERS_A_PIECE;
        piece.bytes = (const char *)v->given->bytes + done * packed_type_size(piece.packed_type);
        value_read_numbers(&piece, numbers, piece.count);
        if (!store_numbers(b, f, v, numbers, done / each, piece.count / each, entries))
            return false;
    }
    return true;
}

static bool store_flat_list(binder *b, const field *f, const field_value *v, column *target) {
    const size_t total = value_flat_count(v->given), each = field_number_count(f);
    if (total % each)
        return problem_in_field(b->problem, PROBLEM_INVALID_FIELD, v->name,
                                "'%s' has %zu numbers, but each entry takes %zu", v->name, total,
                                each);
    char *entries = begin_list(b, f, v->name, total / each, target);
    if (!entries)
        return false;
    if (value_is_packed(v->given))
        return store_packed(b, f, v, entries);
    double *numbers = call_allocate(b->call, total, sizeof *numbers);
    if (!numbers)
        return false;
    if (!value_read_numbers(v->given, numbers, total))
        return problem_in_field(b->problem, PROBLEM_INVALID_FIELD, v->name,
                                "'%s' must be finite numbers, with commas between them", v->name);
    return store_numbers(b, f, v, numbers, 0, target->count, entries);
}

static bool is_flat_list(const field *f, const input_value *given) {
    size_t each = field_number_count(f);
    return each && (value_is_packed(given) ||
                    (given->kind == VALUE_UNTYPED && value_flat_count(given) > each));
}

/* Where one entry is itself a list of numbers, a list of them does not start with a number. */
static bool is_list(const field *f, const input_value *given) {
    return given->kind == VALUE_LIST &&
           (field_number_count(f) < 2 || !value_is(given->first, VALUE_NUMBER));
}

bool column_store(binder *b, const field *f, const field_value *v, column *target) {
    b->has_columns = true;
    if (is_flat_list(f, v->given))
        return store_flat_list(b, f, v, target);
    if (is_list(f, v->given))
        return store_list(b, f, v, target);
    void *entry = call_allocate(b->call, 1, entry_size(f));
    *target = (column){entry, 1, true};
    return entry && store_entry(b, f, v, entry);
}

static bool repeat(binder *b, const field *f, column *single, size_t count) {
    const size_t size = entry_size(f);
    char *entries = call_allocate(b->call, count, size);
    if (!entries)
        return false;
    if (count)
        memcpy(entries, single->entries, size);
    for (size_t done = 1; done < count; done *= 2)
        memcpy(entries + done * size, entries, (done < count - done ? done : count - done) * size);
    *single = (column){entries, count, true};
    return true;
}

bool columns_complete(binder *b) {
    if (!b->first_list)
        return true;
    const size_t count = column_of(b, b->first_list)->count;
    for (const field *f = b->fields; f->name; f++) {
        if (!f->most_entries || !column_of(b, f)->entries)
            continue;
        gs_meter_add(&b->call->meter, count * WORK_OF_AN_ENTRY);
        if (column_of(b, f)->is_single && !repeat(b, f, column_of(b, f), count))
            return false;
    }
    return true;
}
