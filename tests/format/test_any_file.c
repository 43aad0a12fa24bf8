/* What holds for every format, tried on each file of the fuzzers' corpus: seed-* files are good
 * maps, and the others are inputs that once did harm. */
#include <glob.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "format/any_file.h"
#include "format/any_request.h"
#include "format/importing.h"
#include "support/base64.h"
#include "support/counting_allocator.h"
#include "support/limits.h"

static const char *const FORMATS[] = {"json", "text", "movingai", "numbers", "tiled",
                                      "ldtk", "pgm",  "png",      "zip"};

static void for_each_file(const char *format, const char *pattern,
                          void (*check)(const char *format, const buffer *file)) {
    char path[128];
    snprintf(path, sizeof path, "tests/fuzz/corpus/%s/%s", format, pattern);
    glob_t found;
    ck_assert_int_eq(glob(path, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        buffer file = read_whole_file(found.gl_pathv[i]);
        check(format, &file);
        buffer_free(&file);
    }
    globfree(&found);
}

static void replay(const char *format, const buffer *file) {
    try_any_file(format, file->data, file->length);
}

START_TEST(the_corpus_does_no_harm) {
    for_each_file(FORMATS[_i], "*", replay);
}
END_TEST

static void replay_request(const char *folder, const buffer *file) {
    (void)folder;
    try_any_request(file->data, file->length);
}

START_TEST(the_corpus_of_requests_does_no_harm) {
    for_each_file("api", "*", replay_request);
}
END_TEST

static uint64_t checksum_as(const char *format, const buffer *file) {
    imported got = import_bytes(file->data, file->length, (import_options){0});
    REQUIRE(got.map, "%s", got.problem.detail);
    if (strcmp(format, "zip") != 0)
        ck_assert_str_eq(got.report.format, format);
    uint64_t checksum = gs_map_checksum(got.map);
    gs_map_release(got.map);
    return checksum;
}

static buffer gzipped(const char *bytes, size_t length) {
    z_stream stream = {.next_in = (Bytef *)bytes, .avail_in = length};
    ck_assert_int_eq(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, 0), Z_OK);
    buffer out = {0};
    stream.avail_out = deflateBound(&stream, length);
    stream.next_out = (Bytef *)buffer_reserve(&out, stream.avail_out);
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    out.length = stream.total_out;
    deflateEnd(&stream);
    return out;
}

/* With CRLF, blank lines before, no final newline, and perhaps a byte order mark. */
static buffer saved_as(const char *encoding, bool marked, const buffer *file) {
    buffer text = {0}, out = {0};
    buffer_append_text(&text, marked ? "\xef\xbb\xbf\r\n\r\n" : "\r\n");
    for (size_t i = 0; i + 1 < file->length; i++) {
        buffer_append(&text, "\r", file->data[i] == '\n');
        buffer_append(&text, &file->data[i], 1);
    }
    iconv_t converter = iconv_open(encoding, "UTF-8");
    size_t left = text.length, room = 4 * left;
    char *from = text.data, *to = buffer_reserve(&out, room);
    ck_assert_uint_eq(iconv(converter, &from, &left, &to, &room), 0);
    out.length = (size_t)(to - out.data);
    iconv_close(converter);
    buffer_free(&text);
    return out;
}

static void compare_savings(const char *format, const buffer *file) {
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"};
    uint64_t checksum = checksum_as(format, file);
    buffer saved = gzipped(file->data, file->length);
    ck_assert_uint_eq(checksum_as(format, &saved), checksum);
    buffer_free(&saved);
    for (size_t i = 0; i < 2 * COUNT_OF(encodings) && strlen(file->data) == file->length; i++) {
        saved = saved_as(encodings[i / 2], i % 2, file);
        ck_assert_uint_eq(checksum_as(format, &saved), checksum);
        buffer_free(&saved);
    }
}

START_TEST(how_a_file_is_saved_does_not_matter) {
    for_each_file(FORMATS[_i], "seed-*", compare_savings);
}
END_TEST

static void refuse_each_allocation(const char *format, const buffer *file) {
    uint64_t checksum = checksum_as(format, file);
    counting_allocator counter = {.refused = true};
    for (size_t n = 1; counter.refused; n++) {
        counting_allocator_init(&counter);
        counter.countdown = n;
        imported got = import_bytes(file->data, file->length,
                                    (import_options){.map_allocator = &counter.allocator,
                                                     .scratch_allocator = &counter.allocator});
        REQUIRE(got.map ? gs_map_checksum(got.map) == checksum
                        : got.problem.code == PROBLEM_OUT_OF_MEMORY,
                "allocation %zu: %s", n, got.problem.detail);
        gs_map_release(got.map);
        REQUIRE(counter.bytes == 0, "allocation %zu leaks", n);
    }
}

START_TEST(any_allocation_may_fail) {
    for_each_file(FORMATS[_i], "seed-*", refuse_each_allocation);
}
END_TEST

START_TEST(any_allocation_of_an_export_may_fail) {
    const char *format = _i ? "png" : "json";
    buffer file = read_whole_file("tests/fuzz/corpus/json/seed-document");
    const gs_map *map = import_bytes(file.data, file.length, (import_options){0}).map;
    buffer whole = export_whole(map, format, 0);
    counting_allocator counter = {.refused = true};
    for (size_t n = 1; counter.refused; n++) {
        counting_allocator_init(&counter);
        counter.countdown = n;
        buffer out = {.allocator = &counter.allocator};
        ck_assert(format_export(map, &(export_options){format, {0, 0, 4, 2}}, &out, &(problem){0}));
        ck_assert(out.failure == BUFFER_NO_MEMORY ||
                  (out.length == whole.length && memcmp(out.data, whole.data, out.length) == 0));
        buffer_free(&out);
        ck_assert_uint_eq(counter.bytes, 0);
    }
    buffer_free(&whole);
    buffer_free(&file);
    gs_map_release(map);
}
END_TEST

START_TEST(gzip_is_whole_and_bounded) {
    static const char zeros[1 << 20];
    buffer packed = gzipped(zeros, sizeof zeros), second = gzipped("end", 3);
    buffer_append(&packed, second.data, second.length);
    buffer out = {.limit = sizeof zeros + 3};
    problem p;
    ck_assert(format_gunzip(packed.data, packed.length, &out, &p));
    ck_assert_str_eq(buffer_text(&out) + sizeof zeros, "end");
    buffer_free(&out);
    ck_assert(!format_gunzip(packed.data, packed.length - 1, &out, &p));
    ck_assert_int_eq(p.code, PROBLEM_BAD_REQUEST);
    buffer_free(&out);
    out.limit = 1000;
    ck_assert(format_gunzip(packed.data, packed.length, &out, &p));
    ck_assert(out.failure == BUFFER_PAST_LIMIT && out.capacity <= 1001);
    buffer_free(&out);
    buffer_free(&second);
    buffer_free(&packed);
}
END_TEST

START_TEST(base64_pads_and_reads_back) {
    static const char *const texts[] = {"", "+w==", "+/8=", "+//+", "+//+AA=="};
    const char *bytes = "\xfb\xff\xfe";
    buffer text = {0}, back = {0};
    base64_append(&text, bytes, _i);
    ck_assert_str_eq(buffer_text(&text), texts[_i]);
    ck_assert(base64_decode(&back, text.data, text.length));
    ck_assert(back.length == (size_t)_i && memcmp(back.data, bytes, _i) == 0);
    ck_assert(!base64_decode(&back, "AA==AA", 6) && !base64_decode(&back, "AAAAA", 5));
    buffer_free(&text);
    buffer_free(&back);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_corpus_does_no_harm, 0, COUNT_OF(FORMATS));
    tcase_add_test(tests, the_corpus_of_requests_does_no_harm);
    tcase_add_loop_test(tests, how_a_file_is_saved_does_not_matter, 0, COUNT_OF(FORMATS));
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, COUNT_OF(FORMATS));
    tcase_add_loop_test(tests, any_allocation_of_an_export_may_fail, 0, 2);
    tcase_add_test(tests, gzip_is_whole_and_bounded);
    tcase_add_loop_test(tests, base64_pads_and_reads_back, 0, 5);
}
