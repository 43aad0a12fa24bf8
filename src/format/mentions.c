#include "format/mentions.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/limits.h"

#define LONGEST_TAIL " and many more"

/* FNV-1a. */
static uint32_t hash_of(span name) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < name.length; i++)
        hash = (hash ^ (uint8_t)name.text[i]) * 16777619U;
    return hash;
}

void mentions_add(mentions *list, span name) {
    if (list->count > COUNT_OF(list->hashes))
        return;
    uint32_t hash = hash_of(name);
    for (size_t i = 0; i < list->count; i++)
        if (list->hashes[i] == hash)
            return;
    char *end = list->text + list->names_length;
    size_t room = sizeof list->text - list->names_length;
    if (list->count == COUNT_OF(list->hashes)) {
        list->count++;
        snprintf(end, room, "%s", list->names_length ? LONGEST_TAIL : "many with long names");
        return;
    }
    list->hashes[list->count++] = hash;
    if (!list->left_out && name.length + strlen(", \"\"") + sizeof LONGEST_TAIL <= room)
        list->names_length += (size_t)snprintf(end, room, "%s\"%.*s\"", list->count > 1 ? ", " : "",
                                               (int)name.length, name.text);
    else if (list->names_length)
        snprintf(end, room, " and %zu more", ++list->left_out);
    else
        snprintf(end, room, "%zu, too long to name", ++list->left_out);
}

const char *mentions_text(const mentions *list) {
    return list->count ? list->text : "none";
}

void distinct_values_remove(distinct_values *d, double value) {
    for (size_t i = 0; i < d->count; i++)
        if (d->values[i] == value)
            d->values[i] = d->values[--d->count];
}

static int compare_values(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

values_text distinct_values_text(const distinct_values *d) {
    distinct_values sorted = *d;
    size_t shown = d->count < FEW_VALUES ? d->count : FEW_VALUES, used = 0;
    qsort(sorted.values, sorted.count, sizeof *sorted.values, compare_values);
    values_text list = {"none"};
    for (size_t i = 0; i < shown; i++)
        used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%.10g",
                                 i ? ", " : "", sorted.values[i]);
    if (shown < d->count)
        snprintf(list.text + used, sizeof list.text - used, " and more");
    return list;
}
