/* CBOR in and out, and through the daemon. The bytes here are written by hand from RFC 8949. */
#include <math.h>
#include <stdlib.h>

#include "codec/codec.h"
#include "e2e/expect.h"
#include "query/query.h"
#include "support/counting_allocator.h"
#include "support/limits.h"
#include "support/random.h"

#define CBOR_BOTH_WAYS "Content-Type: application/cbor\r\nAccept: application/cbor\r\n"
#define SAMPLE_MAP "/v1/maps/sample"

/* Pairs of hexadecimal digits, and text between quotes, which gets its head. */
static buffer bytes_of(const char *notation) {
    buffer bytes = {0};
    for (const char *at = notation; *(at += strspn(at, " "));) {
        size_t length = *at == '\'' ? strcspn(at + 1, "'") : 0;
        uint8_t byte = *at == '\'' ? 0x60 + length : strtoul((char[]){at[0], at[1], 0}, NULL, 16);
        buffer_append(&bytes, &byte, 1);
        buffer_append(&bytes, at + 1, length);
        at += 2 + length;
    }
    buffer_text(&bytes);
    return bytes;
}

static const struct {
    const char *cbor;
    size_t count;
    double numbers[4];
} lists[] = {
    {"84 00 17 1818 1903e8", 4, {0, 23, 24, 1000}},
    {"83 1a000f4240 1b000000e8d4a51000 3903e7", 3, {1e6, 1e12, -1000}},
    {"9f f93e00 fa47c35000 fb3ff199999999999a f90001 ff", 4, {1.5, 1e5, 1.1, 0x1p-24}},
    {"d9d9f7 990001 20", 1, {-1}},
    {"d840 42 01ff", 2, {1, 255}},
    {"42 01ff", 2, {1, 255}},
    {"d844 41 ff", 1, {255}},
    {"d848 42 01ff", 2, {1, -1}},
    {"d845 44 0100ffff", 2, {1, 65535}},
    {"d84d 42 feff", 1, {-2}},
    {"d846 44 ffffffff", 1, {4294967295}},
    {"d84e 44 fdffffff", 1, {-3}},
    {"d847 48 0000000001000000", 1, {0x1p32}},
    {"d84f 48 fcffffffffffffff", 1, {-4}},
    {"d854 46 003e 0180 007c", 3, {1.5, -0x1p-24, INFINITY}},
    {"d855 44 0000c0bf", 1, {-1.5}},
    {"d856 5f 43 000000 45 000000f83f ff", 1, {1.5}},
};

START_TEST(every_form_of_a_number_is_read) {
    buffer bytes = bytes_of(lists[_i].cbor);
    decoded d;
    problem p;
    double numbers[4];
    ck_assert_msg(cbor_decode(&d, bytes.data, bytes.length, NULL, &p), "%s", p.detail);
    ck_assert(value_read_numbers(d.root, numbers, lists[_i].count));
    ck_assert_mem_eq(numbers, lists[_i].numbers, lists[_i].count * sizeof(double));
    decoded_free(&d);
    for (size_t length = 0; length < bytes.length; length++) {
        ck_assert(!cbor_decode(&d, bytes.data, length, NULL, &p));
        ck_assert_ptr_nonnull(strstr(p.detail, "ends too soon"));
    }
    buffer_free(&bytes);
}
END_TEST

static const struct {
    const char *cbor, *reason;
} faults[] = {
    {"9b ffffffffffffffff 00", "byte 0: the CBOR ends too soon"},
    {"bb 0000000100000000 'a' 00", "ends too soon"},
    {"5b ffffffffffffffff 00", "ends too soon"},
    {"7b fffffffffffffff8 00", "ends too soon"},
    {"a1 'a' d856 5a 7fffffff 00", "byte 5: the CBOR ends too soon"},
    {"a0 00", "byte 1: more follows"},
    {"a1 01 02", "keys must be text"},
    {"a1 ff 02", "keys must be text"},
    {"bf 'a' ff", "a break"},
    {"81 ff", "a break"},
    {"ff", "a break"},
    {"62 c328", "UTF-8"},
    {"61 00", "NUL"},
    {"7f 41 61 ff", "each piece"},
    {"7f 7f ff ff", "each piece"},
    {"1c", "not valid"},
    {"d855 43 000000", "whole number"},
    {"d852 48 0000000000000000", "little-endian"},
    {"d855 80", "byte string"},
    {"c1 00", "only tags"},
    {"8181818181818181 8181818181818181 8181818181818181 8181818181818181 81 00", "nested"},
};

START_TEST(a_fault_is_named_and_a_declared_length_costs_no_memory) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    buffer bytes = bytes_of(faults[_i].cbor);
    decoded d;
    problem p;
    ck_assert(!cbor_decode(&d, bytes.data, bytes.length, &counter.allocator, &p));
    ck_assert_int_eq(p.code, PROBLEM_INVALID_CBOR);
    ck_assert_msg(strstr(p.detail, faults[_i].reason), "%s", p.detail);
    ck_assert_uint_le(counter.peak_bytes, 64 * (bytes.length + 1));
    ck_assert_uint_eq(counter.bytes, 0);
    buffer_free(&bytes);
}
END_TEST

START_TEST(values_are_limited) {
    const size_t length = LIMIT_QUERY_VALUES + 2;
    char *bytes = calloc(length + 1, 1);
    bytes[0] = (char)0x9f;
    bytes[length - 1] = (char)0xff;
    decoded d;
    problem p;
    ck_assert(!cbor_decode(&d, bytes, length, NULL, &p));
    ck_assert_int_eq(p.code, PROBLEM_BODY_TOO_LARGE);
    free(bytes);
}
END_TEST

/* Each length of list and of text on both sides of what the first try has room for. */
START_TEST(few_values_and_many_are_read_alike) {
    for (size_t count = 2040; count < 2056; count++) {
        buffer out = {0};
        const writer w = {&cbor_writer, &out};
        write_begin_list(w);
        for (size_t i = 0; i < (_i ? 2000 : count); i++)
            write_text(w, text_of("%0*zu", _i ? 7 + (i + 1664 < count) : 4, i));
        write_end_list(w);
        decoded d;
        problem p;
        ck_assert(cbor_decode_if_few(&d, out.data, out.length, NULL) ==
                  (count < (size_t)2048 + _i));
        decoded_free(&d);
        ck_assert_msg(cbor_decode(&d, out.data, out.length, NULL, &p), "%s", p.detail);
        size_t read = 0;
        for (const input_value *item = d.root->first; item; item = item->next)
            REQUIRE(strtoul(item->text, NULL, 10) == read++, "item %zu is %s", read, item->text);
        ck_assert_uint_eq(read, _i ? 2000 : count);
        decoded_free(&d);
        buffer_free(&out);
    }
}
END_TEST

/* The numbers of a list, as the other codec's reader has them. */
static void read_back(const writer_methods *methods, decoder *decode, const gs_map *map,
                      gs_point point, double size, double *numbers) {
    buffer out = {0};
    const writer w = {methods, &out};
    write_begin_list(w);
    write_point(w, map, point);
    write_begin_list(w);
    write_rounded(w, size);
    write_exact(w, size);
    write_height(w, point.x);
    write_integer(w, (int64_t)point.y * (point.x % 4096));
    write_end_list(w);
    write_end_list(w);
    decoded d;
    problem p;
    REQUIRE(decode(&d, buffer_text(&out), out.length, NULL, &p), "%s", p.detail);
    REQUIRE(value_read_numbers(d.root->first, numbers, 2) &&
                value_read_numbers(d.root->first->next, numbers + 2, 4),
            "not numbers");
    decoded_free(&d);
    buffer_free(&out);
}

START_TEST(numbers_are_the_doubles_of_json) {
    rng r = {19};
    for (int round = 0; round < 50; round++) {
        const gs_map *map;
        double tile = pow(10, rng_unit(&r) * 8 - 4);
        gs_map_def def = {1, 1, {tile, 64}, .origin = {tile * rng_between(&r, -999, 999), 0}};
        ck_assert_int_eq(gs_map_create(&def, NULL, NULL, NULL, &map), GS_OK);
        for (int i = 0; i < 200; i++) {
            gs_point point = {rng_between(&r, -(1 << 30), 1 << 30),
                              rng_between(&r, -9999999, 9999999)};
            double size = (rng_unit(&r) - 0.5) * pow(10, rng_between(&r, -14, 16)), json[6],
                   cbor[6];
            read_back(&json_writer, json_decode, map, point, size, json);
            read_back(&cbor_writer, cbor_decode, map, point, size, cbor);
            for (int n = 0; n < 6; n++)
                REQUIRE(json[n] == cbor[n], "number %d: %.17g and %.17g", n, json[n], cbor[n]);
        }
        gs_map_release(map);
    }
}
END_TEST

static int send_cbor(const char *method, const char *target, const char *notation) {
    buffer bytes = bytes_of(notation);
    client_send(&http, method, target, CBOR_BOTH_WAYS, bytes.data, bytes.length);
    buffer_free(&bytes);
    return http.status;
}

static void expect_bytes(const char *notation) {
    buffer bytes = bytes_of(notation);
    ck_assert_str_eq(client_header(&http, "Content-Type"), "application/cbor");
    ck_assert_uint_eq(http.length, bytes.length);
    ck_assert_mem_eq(http.body, bytes.data, bytes.length);
    buffer_free(&bytes);
}

START_TEST(a_tick_is_one_request) {
    client_must(&http, "PUT", SAMPLE_MAP, "....\n....\n");
    send_cbor("POST", SAMPLE_MAP "/batch",
              "a2 'edits' 81 a4 'op' 'place' 'id' 'a' 'rect' 84 01000101 'blocks' f7"
              "'queries' 82 a2 'op' 'rays' 'rays' d848 48 01000201 03010301"
              "a3 'op' 'fov' 'range' 00 'viewers' 81 a1 'at_tile' 82 02 01");
    expect_bytes("bf 'version' 02 'results' 9f bf 'version' 02 'clear' d840 42 0100 ff"
                 "bf 'version' 02 'width' 04 'height' 02 'bitmap' 42 0004 ff ff ff");
}
END_TEST

START_TEST(errors_of_the_whole_request_stay_json) {
    static const char *const cases[][2] = {
        {"a1 'rays'", "{'code':'invalid_cbor'}"},
        {"a2 'rays' 80 'rays' 80", "{'code':'repeated_field','field':'rays'}"},
        {"a1 'rays' d840 43 000000", "{'code':'invalid_field','field':'rays'}"},
        {"a2 'rays' 80 'from_height' f97e00", "{'code':'invalid_field','field':'from_height'}"},
        {"80", "{'code':'invalid_field'}"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        send_cbor("POST", "/v1/maps/demo/rays", cases[i][0]);
        EXPECT(&http, 400, cases[i][1]);
        ck_assert_str_eq(client_header(&http, "Content-Type"), "application/problem+json");
    }
}
END_TEST

static const struct {
    const char *name;
    double faulty;
} columns[] = {{"at", 1e9},         {"at", NAN},   {"range", -1}, {"range", NAN},
               {"range", INFINITY}, {"team", 0.5}, {"team", 32},  {"height", -1}};

/* A long column is checked in bulk, and a piece at a time. */
START_TEST(a_fault_deep_in_a_typed_array_is_named) {
    static const char *const names[] = {"at", "range", "team", "height"};
    enum {
        UNITS = 700,
        FAULTY = 481
    };
    buffer body = {0};
    const writer w = {&cbor_writer, &body};
    write_begin_object(w);
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        const size_t each = n ? 1 : 2;
        const bool is_chosen = strcmp(names[n], columns[_i].name) == 0;
        double numbers[2 * UNITS];
        for (size_t i = 0; i < each * UNITS; i++)
            numbers[i] = is_chosen && i + 1 == each * (FAULTY + 1) ? columns[_i].faulty : 1;
        write_key(w, names[n]);
        buffer_append(&body, "\xd8\x56", 2);
        write_bytes(w, numbers, each * UNITS * sizeof *numbers);
    }
    write_end_object(w);
    client_send(&http, "POST", "/v1/maps/demo/targets", CBOR_BOTH_WAYS, body.data, body.length);
    EXPECT(&http, 400, text_of("{'field':'%s[%d]'}", columns[_i].name, FAULTY));
    buffer_free(&body);
}
END_TEST

/* The checks with stock CBOR libraries send these. */
START_TEST(every_query_has_a_sample_that_it_answers) {
    char *text = file_contents("tests/samples.json", NULL);
    cJSON *samples = cJSON_Parse(text);
    char *map = cJSON_PrintUnformatted(cJSON_GetObjectItem(samples, "map"));
    char *queries = cJSON_PrintUnformatted(cJSON_GetObjectItem(samples, "queries"));
    for (const query *const *q = all_queries; *q; q++)
        ck_assert_msg(strstr(queries, text_of("\"op\":\"%s\"", (*q)->name)),
                      "tests/samples.json needs a request for '%s'", (*q)->name);
    client_must(&http, "PUT", SAMPLE_MAP, map);
    buffer body = {0};
    buffer_printf(&body, "{\"queries\":%s}", queries);
    client_must(&http, "POST", SAMPLE_MAP "/batch", buffer_text(&body));
    ck_assert_msg(!strstr(http.body, "\"error\""), "%.300s", strstr(http.body, "\"error\""));
    buffer_free(&body);
    free(queries);
    free(map);
    cJSON_Delete(samples);
    free(text);
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_loop_test(tests, every_form_of_a_number_is_read, 0, COUNT_OF(lists));
    tcase_add_loop_test(tests, a_fault_is_named_and_a_declared_length_costs_no_memory, 0,
                        COUNT_OF(faults));
    tcase_add_test(tests, values_are_limited);
    tcase_add_loop_test(tests, few_values_and_many_are_read_alike, 0, 2);
    tcase_add_loop_test(tests, a_fault_deep_in_a_typed_array_is_named, 0, COUNT_OF(columns));
    tcase_add_test(tests, numbers_are_the_doubles_of_json);
    tcase_add_test(tests, a_tick_is_one_request);
    tcase_add_test(tests, errors_of_the_whole_request_stay_json);
    tcase_add_test(tests, every_query_has_a_sample_that_it_answers);
}
