#include "format/importing.h"

#include <gridsweep/costs.h>

#include <stdio.h>
#include <stdlib.h>

#include "support/counting_allocator.h"
#include "support/scratch.h"
#include "support/whole_file.h"

imported import_bytes(const void *bytes, size_t length, import_options options) {
    counting_allocator scratch;
    counting_allocator_init(&scratch);
    if (!options.scratch_allocator)
        options.scratch_allocator = &scratch.allocator;
    /* A copy of the exact size lets the sanitizer see a read past the end. */
    char *copy = calloc(length + 1, 1);
    memcpy(copy, bytes, length);
    imported result = {0};
    result.map = format_import(copy, length, &options, &result.report, &result.problem);
    free(copy);
    REQUIRE(scratch.bytes == 0, "%zu bytes of scratch were kept", scratch.bytes);
    return result;
}

imported import_text(const char *text, import_options options) {
    return import_bytes(text, strlen(text), options);
}

const char *drawing_of(const gs_map *map) {
    static char drawing[4096];
    const gs_map_def *def = gs_map_describe(map);
    ck_assert_int_lt((def->width + 1) * def->height, sizeof drawing);
    char *at = drawing;
    for (int32_t y = 0; y < def->height; y++) {
        for (int32_t x = 0; x < def->width; x++) {
            gs_layers layers;
            gs_map_read_blocking(map, (gs_rect){x, y, 1, 1}, &layers);
            *at++ = ".~^#"[layers & 3];
        }
        *at++ = y + 1 < def->height ? '/' : '\0';
    }
    return drawing;
}

const char *all_that_was_said(const imported *got) {
    static char said[sizeof got->report.warnings + 16];
    size_t used = (size_t)snprintf(said, sizeof said, "%s", got->problem.detail);
    for (size_t i = 0; got->map && i < got->report.warning_count; i++)
        used += (size_t)snprintf(said + used, sizeof said - used, "%s\n", got->report.warnings[i]);
    return said;
}

/* With '|' between them. */
static const char *choices_of(const problem *p) {
    const char *text = text_of("%s:", p->field);
    for (size_t i = 0; p->choices && p->choices[i]; i++)
        text = text_of("%s%s%s", text, i ? "|" : " ", p->choices[i]);
    return text;
}

static const char *costs_of(const gs_map *map, int layer) {
    const gs_map_def *def = gs_map_describe(map);
    static char drawing[256];
    ck_assert_int_lt((def->width + 1) * def->height, sizeof drawing);
    char *at = drawing;
    for (int32_t y = 0; y < def->height; y++) {
        for (int32_t x = 0; x < def->width; x++) {
            uint8_t cost;
            gs_map_read_costs(map, layer, (gs_rect){x, y, 1, 1}, &cost);
            *at++ = "0123456789+"[cost < 10 ? cost : 10];
        }
        *at++ = y + 1 < def->height ? '/' : '\0';
    }
    return drawing;
}

static bool says_as_expected(const imported *got, const char *expected) {
    const char *said = all_that_was_said(got);
    if (expected && *expected)
        return strstr(said, expected) != NULL;
    return !*said ||
           (!expected && got->report.warning_count == 1 && strstr(said, "all became walls"));
}

void check_import_bytes(const import_case *c, const void *bytes, size_t length) {
    arena choices = {0};
    import_options options = c->options;
    options.choices_memory = &choices;
    imported got = import_bytes(bytes, length, options);
    const char *said = all_that_was_said(&got);
    const char *drawing = got.map ? drawing_of(got.map) : "a refusal";
    ck_assert_msg(strcmp(drawing, c->drawing ? c->drawing : "a refusal") == 0, "got %s (%s)",
                  drawing, said);
    if (c->choices)
        ck_assert_str_eq(choices_of(&got.problem), c->choices);
    arena_free(&choices);
    for (int layer = 0; got.map && layer < 2; layer++)
        if (c->costs[layer])
            ck_assert_str_eq(costs_of(got.map, layer), c->costs[layer]);
    ck_assert_msg(says_as_expected(&got, c->says), "it said: %s", said);
    if (!got.map)
        ck_assert_int_eq(got.problem.code, c->code ? c->code : PROBLEM_UNREADABLE_MAP);
    if (c->format)
        ck_assert_str_eq(got.report.format, c->format);
    gs_map_release(got.map);
}

void check_import(const import_case *c) {
    check_import_bytes(c, c->text, strlen(c->text));
}

buffer export_whole(const gs_map *map, const char *format, int layer) {
    const gs_map_def *def = gs_map_describe(map);
    export_options options = {format, {0, 0, def->width, def->height}, layer};
    buffer out = {0};
    problem p;
    REQUIRE(format_export(map, &options, &out, &p), "%s", p.detail);
    REQUIRE(buffer_text(&out), "the export failed");
    return out;
}

buffer read_whole_file(const char *path) {
    buffer content = {0};
    REQUIRE(whole_file_read(path, &content) == 0, "cannot read %s", path);
    return content;
}
