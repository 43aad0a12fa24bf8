/* Rays in bulk, as JSON and packed. */
#include <gridsweep/rays.h>

#include <math.h>
#include <stdlib.h>

#include "e2e/expect.h"
#include "support/random.h"

#define RAYS "/v1/maps/m/rays"
#define PACKED "Content-Type: application/octet-stream\r\n"

START_TEST(json_rays) {
    client_must(&http, "PUT", "/v1/maps/m", ".~.#\n");
    EXPECT_CALL(
        &http, "POST", RAYS,
        "{'rays':[[0.5,0.5,2.5,0.5],[0.5,0.5,3.5,0.5],[0,0,1e9,0],[0,0,null,0],[0,0,1e999,0]]}",
        200, "{'version':1,'clear':[true,false,null,null,null]}");
    EXPECT_CALL(&http, "POST", RAYS "?layer=ground&hits=true",
                "{'rays':[[0.5,0.5,2.5,0.5],{'from_tile':[0,0],'to_tile':[3,0],'layer':'sight','"
                "ignore_end':true},"
                "{'from':[0.5,0.5],'to':[2.5,0.5]},{'from':[0,0],'to':[1e9,0]}]}",
                200,
                "{'clear':[false,true,false,null],'hits':[{'t':0.25,'tile':[1,0]},null,{'side':'"
                "left'},null]}");
    EXPECT_CALL(&http, "POST", RAYS, "{'rays':[]}", 200, "{'clear':[]}");
    EXPECT_CALL(&http, "POST", RAYS, "{'rays':[[0,0,1,1],[0,0,1]]}", 400, "{'field':'rays[1]'}");
    EXPECT_CALL(&http, "POST", RAYS, "{'rays':[{'from':[0,0],'too':[1,1]}]}", 400,
                "{'field':'rays[0].too'}");
    EXPECT_CALL(&http, "POST", RAYS, "{}", 400, "{'field':'rays'}");
    EXPECT_GET(&http, RAYS, 405, "{'code':'method_not_allowed'}");
    ck_assert_str_eq(client_header(&http, "Allow"), "POST");
}
END_TEST

START_TEST(packed_rays_and_their_records) {
    client_must(&http, "PUT", "/v1/maps/m?tile_size=2,2", "..\n");
    client_must(&http, "PATCH", "/v1/maps/m",
                quoted("{'edits':[{'op':'place','id':'a','rect':[1,0,1,1]}]}"));
    const float rays[] = {1, 1, 1.5F, 1, 1, 1, 5, 1, 1, 1, NAN, 1, 1, 1, 1, -1};
    ck_assert_int_eq(client_send(&http, "POST", RAYS, PACKED, rays, sizeof rays), 200);
    ck_assert(http.length == 4 && memcmp(http.body, "\0\1\2\1", 4) == 0);
    ck_assert_str_eq(client_header(&http, "Content-Type"), "application/octet-stream");
    ck_assert_str_eq(client_header(&http, "Gridsweep-Version"), "2");

    client_send(&http, "POST", RAYS "?hits=true", PACKED, rays, sizeof rays);
    ck_assert_uint_eq(http.length, 4 * 64);
    ck_assert_mem_eq(http.body, (char[64]){0}, 64);
    ck_assert_mem_eq(http.body + 64, "\1\1\2\0\0\0\0\0\1\0\0\0\0\0\0\0", 16);
    ck_assert_mem_eq(http.body + 80, ((double[]){0.25, 2, 1, 1, -1, 0}), 48);
    ck_assert_mem_eq(http.body + 128, (char[64]){2}, 64);
    ck_assert_mem_eq(http.body + 192, "\1\4\1\0\0\0\0\0\0\0\0\0\xff\xff\xff\xff", 16);

    ck_assert(client_send(&http, "POST", RAYS, PACKED, "", 0) == 200 && http.length == 0);
    client_send(&http, "POST", RAYS "?encoding=f64", PACKED, rays, 48);
    EXPECT(&http, 400, "{'code':'bad_request'}");
}
END_TEST

START_TEST(a_request_has_at_most_a_million_rays) {
    const size_t most = 1 << 20;
    char *zeros = calloc(most + 1, 16);
    ck_assert_int_eq(client_send(&http, "POST", "/v1/maps/demo/rays", PACKED, zeros, most * 16),
                     200);
    ck_assert_uint_eq(http.length, most);
    ck_assert_int_eq(
        client_send(&http, "POST", "/v1/maps/demo/rays", PACKED, zeros, (most + 1) * 16), 413);
    free(zeros);
}
END_TEST

enum {
    COUNT = 3001
};

START_TEST(every_form_path_and_thread_count_agrees) {
    static double rays[4 * COUNT];
    rng r = {3};
    buffer json = {0}, first = {0};
    for (int i = 0; i < 4 * COUNT; i++) {
        rays[i] = i % 3 ? rng_between(&r, 0, 256) / 2.0 : rng_unit(&r) * 128;
        buffer_printf(&json, "%s%.17g", i == 0 ? "{\"rays\":[[" : i % 4 ? "," : "],[", rays[i]);
    }
    buffer_append_text(&json, "]]}");
    static const char *const paths[] = {"auto", "scalar", "avx2", "avx512"};
    for (gs_simd simd = GS_SIMD_SCALAR; simd <= GS_SIMD_AVX512 && gs_simd_is_supported(simd);
         simd++) {
        process other = daemon_start(ARGUMENTS("--maps", "config/maps", "--simd", paths[simd],
                                               "--threads", text_of("%d", simd)));
        client c = client_to(other.address);
        client_must(&c, "POST", "/v1/maps/riverlands/rays?hits=true", buffer_text(&json));
        if (!first.length)
            buffer_append(&first, c.body, c.length);
        ck_assert(c.length == first.length && memcmp(c.body, first.data, c.length) == 0);
        client_send(&http, "POST", "/v1/maps/riverlands/rays?encoding=f64", PACKED, rays,
                    sizeof rays);
        const cJSON *clear = client_json(&c, "clear")->child;
        for (int i = 0; i < COUNT; i++, clear = clear->next)
            REQUIRE(http.body[i] == (cJSON_IsTrue(clear) ? GS_CLEAR : GS_BLOCKED), "ray %d", i);
        client_close(&c);
        daemon_stop(&other);
    }
    buffer_free(&json);
    buffer_free(&first);
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, json_rays);
    tcase_add_test(tests, packed_rays_and_their_records);
    tcase_add_test(tests, a_request_has_at_most_a_million_rays);
    tcase_add_test(tests, every_form_path_and_thread_count_agrees);
}
