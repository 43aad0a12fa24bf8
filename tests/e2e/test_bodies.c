/* Body sweeps, move, overlap, near, ground and intersect, over HTTP. */
#include <stdio.h>

#include "e2e/expect.h"

#define MAP "/v1/maps/m"

static bool is_body_case(const char *op, const cJSON *query) {
    if (strcmp(op, "sweep") == 0)
        return cJSON_HasObjectItem(query, "box") || cJSON_HasObjectItem(query, "radius");
    return strstr("move overlap near ground", op) != NULL;
}

START_TEST(body_cases) {
    ck_assert_int_eq(run_cases(&http, is_body_case), 15);
}
END_TEST

START_TEST(a_body_lists_and_ignores_obstacles) {
    client_must(&http, "PUT", MAP, "......\n....#.\n......\n");
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'place','id':'hut','rect':[2,0,1,1]}]}"));
    EXPECT_GET(&http, MAP "/sweep?from=0.5,1&to=5.5,1&radius=0.5&all=true", 200,
               "{'hit':{'t':0.2,'obstacle':'hut'},'hits':[{'tile':[2,0]},{'t':0.6,'tile':[4,1]}]}");
    EXPECT_GET(&http, MAP "/sweep?from=0.5,1&to=5.5,1&box=1,1&all=true&ignore=hut", 200,
               "{'hit':{'t':0.6,'side':'left'},'hits':[{'tile':[4,1]}]}");
    EXPECT_GET(&http, MAP "/move?from=0.5,0.5&to=5,0.5&box=1,1&ignore=hut", 200,
               "{'position':[5,0.5],'contacts':[],'pushed_out':false}");
    EXPECT_GET(&http, MAP "/overlap?at_tile=2,0&box=1,1&ignore=hut", 200,
               "{'clear':true,'tiles':[]}");
    EXPECT_GET(&http, MAP "/near?at_tile=3,0&range=1", 200, "{'tiles':[[2,0],[4,1]]}");
    EXPECT_GET(&http, MAP "/near?at_tile=3,0&range=1&ignore=hut", 200, "{'tiles':[[4,1]]}");
}
END_TEST

static const gs_vec2 tile_sizes[] = {{48, 48}, {0.05, 0.05}, {64, 32}};

/* Rounds the map against each wall in turn, always from the position as it was printed. */
START_TEST(a_printed_position_is_a_legal_start) {
    gs_vec2 tile = tile_sizes[_i];
    client_must(&http, "PUT", text_of(MAP "?tile_size=%g,%g&origin=0.7,-0.3", tile.x, tile.y),
                ".....\n..#..\n.#...\n.....\n");
    for (int round = 0; round < 60; round++) {
        char start[80] = "from_tile=0,0";
        const char *body = round % 2 ? text_of("radius=%g", tile.y * (round + 1) / 131)
                                     : text_of("box=%g,%g", tile.x / 3, tile.y * (round + 1) / 61);
        for (int leg = 0; leg < 4; leg++) {
            EXPECT_GET(&http,
                       text_of(MAP "/move?%s&to_tile=%d,%d&%s", start, leg < 2 ? 9 : -4,
                               leg % 3 ? 7 + round % 5 : round % 7 - 3, body),
                       200, "{'pushed_out':false}");
            ck_assert_int_eq(sscanf(strstr(http.body, "[") + 1, "%60[^]]", start + 5), 1);
            start[4] = '=';
        }
    }
}
END_TEST

START_TEST(a_point_cannot_leave_a_join_on_the_far_side) {
    client_must(&http, "PUT", MAP, ".#\n#.\n");
    const char *starts[] = {"0.5,0.5", "0.99998,0.99998"};
    for (int i = 0; i < 2; i++) {
        client_get(&http, text_of(MAP "/move?from=%s&to=1.5,1.5", starts[i]));
        ck_assert_ptr_nonnull(strstr(http.body, "\"position\":[0.99998,0.99998]"));
    }
}
END_TEST

START_TEST(limits_of_a_move) {
    client_must(&http, "PUT", MAP, "....\n");
    EXPECT_GET(&http, MAP "/move?from=0.5,0.5&to=3.5,0.5&max_distance=1.25", 200,
               "{'position':[1.75,0.5]}");
    EXPECT_GET(&http, MAP "/move?from=0.5,0.5&to=3.5,0.5&max_distance=0", 200,
               "{'position':[0.5,0.5]}");
    EXPECT_GET(&http, MAP "/move?from=0.5,0.5&to=3.5,0.5&radius=2", 200,
               "{'position':null,'contacts':[{'side':'inside'}],'pushed_out':false}");
}
END_TEST

START_TEST(overlap_looks_within_range) {
    client_must(&http, "PUT", MAP, "###.\n###.\n");
    EXPECT_GET(&http, MAP "/overlap?at=1,0.5&box=1,1", 200,
               "{'clear':false,'tiles':[[0,0],[1,0]],'nearest_free':[3.5,0.5]}");
    EXPECT_GET(&http, MAP "/overlap?at=1,0.5&box=1,1&range=2.4", 200, "{'nearest_free':null}");
    EXPECT_GET(&http, MAP "/overlap?at=40,0.5&radius=0.25&range=100", 200,
               "{'clear':false,'tiles':[],'nearest_free':[3.75,0.5]}");
    EXPECT_GET(&http, MAP "/overlap?at=2.5,1", 200, "{'tiles':[[2,0],[2,1]],'nearest_free':[3,1]}");
}
END_TEST

START_TEST(ground_follows_edits) {
    client_must(&http, "PUT", MAP, "...\n");
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'fill','rect':[1,0,1,1],'height':0.3}]}"));
    EXPECT_GET(&http, MAP "/ground?from=0.5,0.5&to=1,0.5&z=0&fall=1e300", 200,
               "{'tiles':[[0,0],[1,0]],'height':0.3,'z':0,'landed':true}");
    EXPECT_GET(&http, MAP "/ground?from=0.5,0.5&to=1,0.5&z=0&step=0.3&skin=0.1", 200,
               "{'z':0.4,'landed':true}");
    EXPECT_GET(&http, MAP "/ground?from=5,0.5&to=6,0.5&z=1&fall=3", 200,
               "{'tiles':[],'height':null,'z':-2,'landed':false}");
}
END_TEST

START_TEST(intersect_needs_no_map) {
    static const char *const pairs[][2] = {
        {"{'segment':[0,0,4,4],'other':[0,2,2,0]}", "{'intersects':true,'t':0.25,'point':[1,1]}"},
        {"{'segment':[0,0,4,0],'other':[0,1,4,1]}", "{'intersects':false}"},
        {"{'segment':[0,0,4,0],'other':[9,0,3,0]}", "{'intersects':true,'t':0.75,'point':[3,0]}"},
        {"{'segment':[1,1,1,1],'other':[0,0,2,2]}", "{'intersects':true,'t':0,'point':[1,1]}"},
        {"{'segment':[0.1,1,2,1],'rect':[0,0,3,3]}", "{'intersects':true,'t':0,'point':[0.1,1]}"},
        {"{'segment':[0,0,1e6,0],'rect':[250000,0,1,1]}",
         "{'intersects':true,'t':0.25,'point':[250000,0]}"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        client_call(&http, "POST", "/v1/intersect", quoted(pairs[i][0]));
        ck_assert_str_eq(http.body, text_of("%s\n", quoted(pairs[i][1])));
    }
}
END_TEST

#define WAY "?from=1,1&to=2,2&"

static const struct {
    const char *target, *field;
} mistakes[] = {
    {MAP "/sweep" WAY "box=0,1", "box"},
    {MAP "/sweep" WAY "box=1,-1", "box"},
    {MAP "/sweep" WAY "box=1", "box"},
    {MAP "/sweep" WAY "box=1,1e-9", "box"},
    {MAP "/move" WAY "box=257,1", "box"},
    {MAP "/sweep" WAY "radius=0", "radius"},
    {MAP "/move" WAY "radius=-2", "radius"},
    {MAP "/overlap?at=1,1&radius=1e300", "radius"},
    {MAP "/move" WAY "radius=1&box=1,1", "radius"},
    {MAP "/move" WAY "skin=-1", "skin"},
    {MAP "/move" WAY "skin=257", "skin"},
    {MAP "/move" WAY "max_distance=-1", "max_distance"},
    {MAP "/move" WAY "response=stick", "response"},
    {MAP "/overlap?at=1,1&range=-1", "range"},
    {MAP "/near?at=1,1&range=257", "range"},
    {MAP "/near?at=1,1", "range"},
    {MAP "/ground" WAY "fall=1", "z"},
    {MAP "/ground" WAY "z=1&fall=-1", "fall"},
    {MAP "/ground" WAY "z=1&step=-1", "step"},
    {MAP "/ground" WAY "z=1e9", "z"},
    {"/v1/intersect?segment=0,0,1,1", "other"},
    {"/v1/intersect?segment=0,0,1,1e10&other=0,0,1,1", "segment"},
    {"/v1/intersect?segment=0,0,1,1&rect=0,0,0,1", "rect"},
    {"/v1/intersect?segment=0,0,1,1&rect=0,0,1,1&other=0,0,1,1", "rect"},
};

START_TEST(a_bad_size_names_its_field) {
    client_must(&http, "PUT", MAP, "...\n...\n...\n");
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        EXPECT_GET(&http, mistakes[i].target, 400, text_of("{'field':'%s'}", mistakes[i].field));
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, body_cases);
    tcase_add_test(tests, a_body_lists_and_ignores_obstacles);
    tcase_add_loop_test(tests, a_printed_position_is_a_legal_start, 0,
                        sizeof tile_sizes / sizeof *tile_sizes);
    tcase_add_test(tests, a_point_cannot_leave_a_join_on_the_far_side);
    tcase_add_test(tests, limits_of_a_move);
    tcase_add_test(tests, overlap_looks_within_range);
    tcase_add_test(tests, ground_follows_edits);
    tcase_add_test(tests, intersect_needs_no_map);
    tcase_add_test(tests, a_bad_size_names_its_field);
}
