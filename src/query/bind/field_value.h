/* Checks one value against its field, and stores it. */
#ifndef QUERY_FIELD_VALUE_H
#define QUERY_FIELD_VALUE_H

#include "query/bind/field.h"

typedef struct field_value {
    const char *name; /* as the user wrote it */
    bool names_tile;
    const input_value *given;
} field_value;

bool field_value_store(binder *b, const field *f, const field_value *v, void *target);

/* The same for a field of integers, numbers, heights or points, whose numbers have been read. */
bool field_numbers_store(binder *b, const field *f, const field_value *v, const double *numbers,
                         void *target);

/* How many numbers make one value of the field; 0 if it is not made of numbers. */
static inline size_t field_number_count(const field *f) {
    if (f->kind == FIELD_POINT)
        return 2;
    if (f->kind == FIELD_NUMBER && f->count)
        return f->count;
    return f->kind == FIELD_NUMBER || f->kind == FIELD_INTEGER || f->kind == FIELD_HEIGHT;
}

#endif
