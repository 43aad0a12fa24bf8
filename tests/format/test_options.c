/* Costs, cliffs, y-up and finer tiles; properties; and what is said of guesses and foreign files.
 */
#include "format/importing.h"
#include "format/tiled_text.h"
#include "support/counting_allocator.h"
#include "support/limits.h"

#define STEP(height) .options.max_step = (&(const double){height})
#define GROUND LAYER("name='ground'", CSV("1,2,3,0,0,0"))
#define WALLS LAYER("name='Walls'", CSV("1,0,0,0,0,0"))
#define NAMED(name) LAYER("name='" name "'", CSV("0,1,0,0,0,0"))
#define BOX(attributes, content)                                                                   \
    "<object x='8' width='8' height='4' " attributes ">" content "</object>"
#define WITH(first, second, third)                                                                 \
    MAP(TILESET("", TILE(0, first) TILE(1, second) TILE(2, third)) GROUND)
#define COSTLY                                                                                     \
    TILESET("", TILE(0, PROPERTY("cost", "5")) TILE(1, PROPERTY("cost", "1"))                      \
                    TILE(2, PROPERTY("solid", "1")))
#define BAD_OPTION .code = PROBLEM_INVALID_FIELD
#define FORMATS "not a map that gridsweep reads"

static const import_case COSTS[] = {
    {"0,1,3\n4,5,3\n", ".#./...", "", .options.cost_values = "3:4, 4-5:9:sight",
     .costs = {"114/114", "111/991"}},
    {"[[0,3],[1,-1]]", "../#.", .options.cost_values = "3:255,0:2,3:7", .costs = {"27/11"}},
    {"0,3\n", ".~", .options = {.cost_values = "3:4:sight", .solid_values = "3:ground"},
     .costs = {"11", "14"}},
    {"0,3\n", "..", "", .options = {.cost_values = "3:4", .layers = "a,4"}, .costs = {"14", "11"}},
    {"0,3\n", NULL, "from 1 to 255", .options.cost_values = "3", BAD_OPTION},
    {"0,3\n", NULL, "from 1 to 255", .options.cost_values = "3:0", BAD_OPTION},
    {"0,3\n", NULL, "from 1 to 255", .options.cost_values = "3:256", BAD_OPTION},
    {"0,3\n", NULL, "from 1 to 255", .options.cost_values = "3:1.5", BAD_OPTION},
    {"0,3\n", NULL, "from 1 to 255", .options.cost_values = ":4", BAD_OPTION},
    {"0,3\n", NULL, "map's layers", .options.cost_values = "3:4:boat", BAD_OPTION},
    {"0,3\n", NULL, "not a number", .options.cost_values = "swamp:4", BAD_OPTION},
    {".#\n", NULL, "does not apply", .options.cost_values = "1:4", BAD_OPTION},
    {MAP(LAYER("name='walls'", CSV("1,2,2147483650,0,0,0"))), "#../...", "",
     .options.cost_values = "2:4", .costs = {"144/111"}},
    {MAP(COSTLY GROUND), ".../...", "", .options.cost_values = "3:4", .costs = {"114/111"}},
    {MAP(GROUND), ".../...", "nothing in the map is marked", .options.cost_values = "3:4",
     .costs = {"114/111"}},
    {MAP(COSTLY GROUND), "..#/...", "\"cost\" look like costs", .costs = {"111/111"}},
    {MAP(COSTLY LAYER("", CSV("1,1,3,1,1,1")) LAYER("name='road'", CSV("0,2,0,0,2,0"))), "..#/...",
     "", .options.cost_property = "cost,Cost:sight", .costs = {"511/515", "511/515"}},
    {MAP(COSTLY GROUND LAYER("name='b'", CSV("0,0,0,1,1,1"))), "..#/...", "",
     .options = {.cost_property = "cost", .only_layers = "ground"}, .costs = {"511/111"}},
    {MAP(COSTLY "<group>" PROPERTY("cost", "7")
             LAYER("", CSV("1,4,3,0,0,0")) "</group>" OBJECT_LAYER(
                 "", "<object y='4' width='16' height='4'>" PROPERTY(
                         "cost", "2") "</object><object gid='1' x='16' y='8'/>")),
     "..#/...", "", .options.cost_property = "cost", .costs = {"577/225"}},
    {WITH(PROPERTY("cost", "2.6"), PROPERTY("cost", "-1"), PROPERTY("cost", "999")), ".#./...",
     "found \"cost=2.6\", \"cost=-1\", \"cost=999\"",
     .options = {.cost_property = "cost", .solid_property = "cost=-1"}, .costs = {"31+/111"}},
    {MAP(COSTLY GROUND), "..#/...", "\"speed\" of cost_property", .options.cost_property = "speed"},
};

static const import_case RESHAPING[] = {
    {"{\"rows\": [\"...\", \"...\", \"..#\"], \"heights\": [[0, 1, 3], [0, 1, 2], [2, 1, 1]]}",
     "..~/.../~.#", "", STEP(1)},
    {"{\"rows\": [\"..\", \"..\"], \"heights\": [[0, 1], [1, 2]]}", "../..", "", STEP(1)},
    {"{\"rows\": [\"....\"], \"heights\": [[0.1, 0.4, 0.7, 1.001]]}", "...~", "", STEP(0.3)},
    {"{\"rows\": [\"..\"], \"heights\": [[-32767, 32767]]}", ".~", "", STEP(65533)},
    {"{\"rows\": [\"..\"], \"heights\": [[0, 5]]}", "..~~/..~~", "", STEP(1),
     .options.subdivide = 2},
    {"{\"rows\": [\"..\"]}", "..", "no heights", STEP(1)},
    {"0,1\n", NULL, "max_step does not apply", STEP(1), BAD_OPTION},
    {"#.\n..\n.~\n", ".~/../#.", "", .options.flip_y = true},
    {"P2 1 2 255 0 255", "./#", "", .options.flip_y = true},
    {"P2\n# CREATOR: map_saver.cpp 0.050 m/pix\n1 2 255 0 255", "#/.", "flip_y=true"},
    {"1,3\n0,0\n", "..../..../##../##..", "",
     .options = {.flip_y = true, .subdivide = 2, .cost_values = "3:4"},
     .costs = {"1111/1111/1144/1144"}},
    {MAP(LAYER("name='walls'", CSV("1,2,0,0,0,0"))), "....../....../##..../##....", "",
     .options = {.flip_y = true, .subdivide = 2, .cost_values = "2:4"},
     .costs = {"111111/111111/114411/114411"}},
};

static const import_case PROPERTIES[] = {
    {WITH(PROPERTY("kind", "Wall"), PROPERTY("kind", "Door, Water"), PROPERTY("kind", "2.0")),
     "#~^/...", "", .options.solid_property = "kind=wall,kind = Water:ground,kind=2:sight"},
    {WITH(PROPERTY("walkable", "false"), PROPERTY("walkable", "true"), PROPERTY("walkable", "0")),
     "#.#/...", "", .options.solid_property = "walkable=false"},
    {WITH(PROPERTY("a=b", "true"), PROPERTY("a.b", "true"), ""), "##./...", "",
     .options.solid_property = "a=b,a.b"},
    {WITH(PROPERTY("kind", "Wall"), "", ""), "#../...", "\"kind=Lava\"",
     .options.solid_property = "kind=Wall,kind=Lava"},
    {WITH(PROPERTY("walkable", "false"), PROPERTY("Is_Wall", "true"), PROPERTY("wet", "true")),
     NULL, "nothing in the map", .choices = "solid_property: walkable=false|Is_Wall"},
    {WITH(PROPERTY("wet", "true"), "", ""), NULL, "\"wet\"", .options.solid_property = "damp",
     .choices = "solid_property: wet"},
    {JSON_MAP("\"tilesets\": [{\"tiles\": [{\"id\": 0, \"properties\": [{\"name\": \"a\", "
              "\"type\": \"class\", \"value\": {\"b\": {\"solid\": true, \"kind\": "
              "\"Wall\"}}}]}]}], \"layers\": [{\"data\": [1, 2, 0, 0, 0, 0]}]"),
     "#../...", "", .options.solid_property = "a.b.solid:ground,a.b.kind=wall:sight"},
    {MAP(TILESET("", TILE(0, PROPERTY("kind", "Wall")))
             OBJECT_LAYER("", "<object gid='1' y='4'/><object gid='1' x='8' y='4'>" PROPERTY(
                                  "kind", "Door") "</object>")),
     "#../...", "", .options.solid_property = "kind=Wall"},
    {MAP("<group name='World'>" GROUND "</group>" LAYER("name='roof'", CSV("0,0,0,2,2,2"))
             OBJECT_LAYER("", "<object gid='2' y='4'/>")),
     ".#./...", "", .options = {.solid_values = "2", .only_layers = "world"}},
    {MAP(COSTLY GROUND LAYER("name='walls'", CSV("0,0,0,1,0,0"))
             LAYER("", PROPERTY("solid", "1") CSV("0,0,0,0,1,0"))),
     "..~/#..", "", .options = {.only_layers = "ground:ground", .cost_property = "cost"}},
    {MAP(GROUND), NULL, "as only_layers says", .options.only_layers = "World",
     .choices = "only_layers: ground"},
    {MAP("<group name='g'>" GROUND GROUND
         "</group><imagelayer name='sky'/>" OBJECT_LAYER("name='a,b'", "")),
     NULL, "\"a,b\"", .choices = "solid_layers: g|ground"},
};

#define INFINITE(content) MAP_WITH("infinite='1' tilewidth='8' tileheight='4'", content)
#define FENCE(points)                                                                              \
    OBJECT_LAYER("name='walls'", "<object><polyline points='" points "'/></object>")

static const import_case GUESSES[] = {
    {MAP(FENCE("0,0 24,0 24,8 0,8 0,0") LAYER("name='solid'", CSV("0,1,0,0,0,0"))), ".#./...", ""},
    {MAP(FENCE("0,0 24,0")), ".../...", "outside=blocked",
     .options.outside_open = &(const bool){true}},
    {MAP(FENCE("0,0 0,4 8,4")), ".../#..", "became whole tiles; subdivide"},
    {MAP(OBJECT_LAYER("name='walls'", "<object x='3' width='1' height='8'/>")), "#../#..",
     "subdivide"},
    {MAP(OBJECT_LAYER("name='walls'", "<object width='0' height='8'/>")), ".../...",
     "no tile blocks"},
    {INFINITE(LAYER("name='walls'", CSV("<chunk x='0' y='0' width='2' height='1'>0,1</chunk>"))
                  OBJECT_LAYER("name='solid'",
                               "<object x='-8' y='4' width='8' height='4'><ellipse/></object>")
                      OBJECT_LAYER("", "<object x='800' width='8' height='4'/>")),
     "..#/#..", ""},
    {INFINITE(OBJECT_LAYER("name='solid'", "<object x='-1e9' width='2e9' height='4'/>")), "###/...",
     "were cut"},
    {MAP(LAYER("name='walls'", CSV("1,1,1,1,1,1"))), "###/###",
     "every tile blocks; if that is wrong, choose with solid_layers"},
    {MAP(GROUND), ".../...",
     "no tile blocks; if that is wrong, choose with solid_layers, only_layers or solid_values. "
     "Tile ids found: 1, 2, 3",
     .options.solid_values = "9"},
    {MAP(LAYER("name='walls'", CSV("1,0,1,0,0,0"))), "#.#/...", ""},
    {"0,1,2,2,1,0\n", ".####.", "the values 1, 2 all became walls"},
    {"0,1,1,0\n", ".##.", ""},
    {"0,9,8,7,6,5,4,3,2,1,0\n", ".#########.", ""},
    {"0,1,1,1,1,1,1,1,1,1\n", ".#########", "90% of the tiles block"},
    {"0,1,1\n", "~^^", "", .options.solid_values = "0:ground,1:sight"},
    {"P1 10 1 1111111110", "#########.",
     "90% of the pixels block; if that is wrong, set threshold or invert"},
    {"##\n", "##", ""},
    {"0,3\n", ".#", "cost_values gave no tile", .options.cost_values = "4:2"},
    {MAP(WALLS GROUND), "#../...", "cost_values gave no tile", .options.cost_values = "4:2"},
};

/* What a designer may have meant for walls, or for no walls, and the default takes otherwise. */
static const import_case NEAR_MISSES[] = {
    {MAP(WALLS NAMED("Walls 2") NAMED("treeCollision") NAMED("Wallpaper")
             OBJECT_LAYER("name='COLLIDERS'", BOX("", ""))),
     "#../...", "layers \"Walls 2\", \"treeCollision\", \"COLLIDERS\" look as if"},
    {MAP(WALLS NAMED("Walls 2")), "#../...", "", .options.solid_layers = "Walls"},
    {MAP(WALLS NAMED("Walls 2")), "#../...", "", .options.only_layers = "Walls"},
    {MAP(WALLS LAYER("name='Wall art'", PROPERTY("solid", "false") CSV("0,1,0,0,0,0"))), "#../...",
     ""},
    {MAP(TILESET("", TILE(0, PROPERTY("solid", "true"))) NAMED("Wall")), ".#./...", ""},

    {MAP(WALLS OBJECT_LAYER("", BOX("type='collision'", "") BOX("class='Solid'", "")
                                    BOX("name='wall'", "") BOX("type='Spawn'", ""))),
     "#../...", "\"collision\", \"Solid\", \"wall\" look as if"},
    {MAP(TILESET("", "<tile id='1' type='Wall'/>") WALLS GROUND), "#../...", "\"Wall\" look as if"},
    {JSON_MAP("\"layers\": [{\"name\": \"walls\", \"data\": [1, 0, 0, 0, 0, 0]}, {\"objects\": "
              "[{\"type\": \"\", \"class\": \"Wall\", \"width\": 8, \"height\": 8}]}]"),
     "#../...", "\"Wall\" look as if"},
    {MAP(OBJECT_LAYER("name='walls'", BOX("type='Wall'", ""))), ".#./...", ""},
    {MAP(WALLS OBJECT_LAYER("", BOX("type='Wall'", PROPERTY("solid", "false")))), "#../...", ""},

    {MAP(TILESET("", TILE(0, PROPERTY("collides", "false"))) WALLS), "#../...", "false property"},
    {MAP(OBJECT_LAYER("name='walls'", BOX("", PROPERTY("solid", "false")))), ".#./...",
     "false property"},
    {MAP(LAYER("name='walls'", PROPERTY("solid", "false") CSV("1,0,0,0,0,0"))), "#../...",
     "false property"},
    {MAP(TILESET("", TILE(1, PROPERTY("collides", "false"))) WALLS GROUND), "#../...", ""},
};

static const import_case FOREIGN[] = {
    {"%PDF-1.7\n1 0 obj\n", NULL, "a PDF, " FORMATS ". It reads Tiled"},
    {"{\"ogmoVersion\": \"3.4.0\", \"width\": 32, \"height\": 16, \"layers\": []}", NULL,
     "Ogmo Editor, " FORMATS},
    {"{\"autoplayBgm\": false, \"tilesetId\": 1, \"width\": 2, \"data\": [1, 2]}", NULL,
     "RPG Maker, " FORMATS},
    {"[null, {\"id\": 1}]", NULL, FORMATS},
    {"{\"name\": \"a\", \"version\": \"1.0.0\"}", NULL, FORMATS},
    {"<level width='32'><grid>01</grid></level>", NULL, "<level>, " FORMATS},
    {"Dear reader,\n\nthis is a letter, and no map at all.\n", NULL, FORMATS},
    {"[gd_scene format=3]\n[node name=\"a\"]\n", NULL, "Godot scene"},
    /* These were meant as maps. */
    {"{\"rows\": [\".\"], \"colour\": 1}", NULL, "is not a field here"},
    {"ffw\nwwf\n", NULL, "'f' is not a tile"},
    {"..#\n.?\n", NULL, "'?' is not a tile"},
    {"..\n", NULL, "must be one of", .options.format = "pdf", BAD_OPTION,
     .choices = "format: json|text|movingai|numbers|tiled|ldtk|png|pgm"},
};

START_TEST(costs) {
    check_import(&COSTS[_i]);
}
END_TEST

START_TEST(reshaping) {
    check_import(&RESHAPING[_i]);
}
END_TEST

START_TEST(properties) {
    check_import(&PROPERTIES[_i]);
}
END_TEST

START_TEST(guesses) {
    check_import(&GUESSES[_i]);
}
END_TEST

START_TEST(near_misses) {
    check_import(&NEAR_MISSES[_i]);
}
END_TEST

START_TEST(foreign_files) {
    check_import(&FOREIGN[_i]);
}
END_TEST

START_TEST(all_of_a_document_is_flipped_and_subdivided) {
    imported got =
        import_text("{\"tile_size\": [4, 6], \"origin\": [1, 2], \"rows\": [\"#.\", \"..\"], "
                    "\"heights\": [[1, 2], [3, 4]], \"costs\": {\"sight\": [[5, 6], [7, 8]]}, "
                    "\"obstacles\": [{\"id\": \"a\", \"rect\": [1, 0, 1, 1]}]}",
                    (import_options){.subdivide = 2, .flip_y = true});
    imported expected =
        import_text("{\"tile_size\": [2, 3], \"origin\": [1, 2], \"rows\": [\"....\", \"....\", "
                    "\"##..\", \"##..\"], \"heights\": [[3, 3, 4, 4], [3, 3, 4, 4], [1, 1, 2, 2], "
                    "[1, 1, 2, 2]], \"costs\": {\"sight\": [[7, 7, 8, 8], [7, 7, 8, 8], [5, 5, 6, "
                    "6], [5, 5, 6, 6]]}, \"obstacles\": [{\"id\": \"a\", \"rect\": [2, 2, 2, 2]}]}",
                    (import_options){0});
    ck_assert_uint_eq(gs_map_checksum(got.map), gs_map_checksum(expected.map));
    gs_map_release(got.map);
    gs_map_release(expected.map);
}
END_TEST

START_TEST(the_subdivided_size_is_checked_before_any_tile_is_allocated) {
    static const char *const texts[] = {
        "<map width='1000' height='1000' tilewidth='1' tileheight='1'/>", "P4 1000 1000 ",
        "{\"width\": 1000, \"height\": 1000, \"tiles\": \"AAAA\"}"};
    counting_allocator scratch;
    counting_allocator_init(&scratch);
    imported got = import_text(
        texts[_i], (import_options){.subdivide = 9, .scratch_allocator = &scratch.allocator});
    ck_assert_int_eq(got.problem.code, PROBLEM_MAP_TOO_LARGE);
    ck_assert_str_eq(got.problem.field, "subdivide");
    ck_assert_uint_lt(scratch.peak_bytes, 200 * KIB);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, costs, 0, COUNT_OF(COSTS));
    tcase_add_loop_test(tests, reshaping, 0, COUNT_OF(RESHAPING));
    tcase_add_loop_test(tests, properties, 0, COUNT_OF(PROPERTIES));
    tcase_add_loop_test(tests, guesses, 0, COUNT_OF(GUESSES));
    tcase_add_loop_test(tests, near_misses, 0, COUNT_OF(NEAR_MISSES));
    tcase_add_loop_test(tests, foreign_files, 0, COUNT_OF(FOREIGN));
    tcase_add_test(tests, all_of_a_document_is_flipped_and_subdivided);
    tcase_add_loop_test(tests, the_subdivided_size_is_checked_before_any_tile_is_allocated, 0, 3);
}
