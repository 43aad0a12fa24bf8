/* What the tests of formats share. */
#ifndef TESTS_IMPORTING_H
#define TESTS_IMPORTING_H

#include "format/format.h"
#include "support/testing.h"

typedef struct imported {
    const gs_map *map;
    import_report report;
    problem problem;
} imported;

/* The caller releases the map, if there is one. Scratch memory that is not given back fails. */
imported import_bytes(const void *bytes, size_t length, import_options options);
imported import_text(const char *text, import_options options);

/* Draws the first two layers, with '/' between rows: '#' blocks both, '~' only the first and '^'
 * only the second. Valid until the next call. */
const char *drawing_of(const gs_map *map);

/* The problem's detail, or the warnings on a line each. Valid until the next call. */
const char *all_that_was_said(const imported *got);

/* One file, and either its map or how it is refused. */
typedef struct import_case {
    const char *text;
    const char *drawing; /* NULL if it must be refused */
    /* Part of the problem's detail, or of a warning. "" allows no warning, and NULL only the list
     * of values that became walls. */
    const char *says;
    import_options options;
    problem_code code; /* of a refusal; PROBLEM_UNREADABLE_MAP if not given */
    const char *format;
    const char *choices;  /* of a refusal, as in "level: A|B"; NULL for any */
    const char *costs[2]; /* of the first two layers, as digits or '+'; NULL for any */
} import_case;

void check_import(const import_case *c);
/* As check_import, for a file that is not text. */
void check_import_bytes(const import_case *c, const void *bytes, size_t length);

/* The whole map or one layer of it; the caller frees the buffer. */
buffer export_whole(const gs_map *map, const char *format, int layer);

/* The caller frees the buffer, which has a NUL after its content. */
buffer read_whole_file(const char *path);

#endif
