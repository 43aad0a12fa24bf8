/* Shapes from Tiled's collision editor, and the finer grid that they are drawn on. */
#include "format/importing.h"
#include "format/tiled_text.h"
#include "support/limits.h"
#include "support/scratch.h"

#define BOX(x, y, w, h) "<object x='" #x "' y='" #y "' width='" #w "' height='" #h "'/>"
#define SHAPED(objects) TILE(0, OBJECT_LAYER("", objects))
#define SQUARE(side, content)                                                                      \
    "<map width='" #side "' height='" #side "' tilewidth='8' tileheight='8'>" content "</map>"
#define CORNER TILESET("", SHAPED(BOX(0, 0, 4, 2)))
#define FIRST_CELL(name) LAYER("name='" name "'", CSV("1,0,0,0,0,0"))
/* An image of two cells by one, with a shape on the left one. */
#define WIDE(attributes, more)                                                                     \
    TILESET("tilewidth='16' tileheight='8' " attributes, more SHAPED(BOX(0, 0, 8, 8)))
#define MIDDLE_CELL(gid) LAYER("", CSV("0,0,0,0," #gid ",0,0,0,0"))
#define COLLECTION                                                                                 \
    TILESET("tilewidth='64' tileheight='64'",                                                      \
            TILE(0, "<image width='16' height='16'/>" OBJECT_LAYER("", BOX(8, 0, 8, 8))))

static const bool yes = true, no = false;

static const import_case CASES[] = {
    /* When they count. */
    {MAP(CORNER FIRST_CELL("a")), "#...../....../....../......", "", .options.subdivide = 2},
    {MAP(CORNER FIRST_CELL("a")), "#../...", "subdivide=4"},
    {MAP(CORNER FIRST_CELL("a")), NULL, "nothing in the map", .options.tile_shapes = &no},
    {MAP(CORNER FIRST_CELL("walls")), "##..../##..../....../......", "tile_shapes=true",
     .options.subdivide = 2},
    {MAP(CORNER FIRST_CELL("walls")), "#../...", "", .options.tile_shapes = &no},
    {MAP(CORNER LAYER("name='walls'", CSV("1,0,2,0,0,0")) LAYER("", CSV("0,0,0,1,0,2"))),
     "#...##/....##/#...../......", "", .options = {.subdivide = 2, .tile_shapes = &yes}},
    {MAP(CORNER FIRST_CELL("a")), "~...../....../....../......", "",
     .options = {.subdivide = 2, .tile_shapes = &yes, .solid_layers = "a:ground"}},
    {MAP(CORNER FIRST_CELL("a") LAYER("name='roof'", CSV("0,1,1,0,0,0"))), "#../...", "thinner",
     .options.only_layers = "a"},
    {MAP(CORNER FIRST_CELL("a") LAYER("", PROPERTY("solid", "false") CSV("0,1,1,0,0,0"))),
     "#../...", "thinner"},
    {MAP(CORNER FIRST_CELL("a") OBJECT_LAYER(
         "", "<object x='16' width='8' height='4'>" PROPERTY("solid", "1") "</object>")),
     "..#/...", "tile_shapes=true"},
    {MAP(FIRST_CELL("walls")), "#../...", "tile_shapes did nothing", .options.tile_shapes = &yes},
    {MAP(TILESET("", SHAPED(BOX(0, 0, 8, 4) "<object x='8' width='8' height='4'>" PROPERTY(
                         "solid", "false") "</object>")) FIRST_CELL("a")),
     "#../...", ""},

    /* Where they lie. */
    {SQUARE(3, TILESET("tilewidth='16' tileheight='16'", SHAPED(BOX(8, 0, 8, 8))) MIDDLE_CELL(1)),
     "..#/.../...", ""},
    {SQUARE(3, WIDE("", "") MIDDLE_CELL(2147483649)), ".../..#/...", ""},
    {SQUARE(3, WIDE("", "") MIDDLE_CELL(536870913)), ".#./.../...", ""},
    {SQUARE(3, WIDE("", "<tileoffset x='-8' y='8'/>") MIDDLE_CELL(2147483649)), ".../.../.#.", ""},
    {SQUARE(1, WIDE("tilerendersize='grid'", "") LAYER("", CSV("1"))), "#./#.", "",
     .options.subdivide = 2},
    {SQUARE(1,
            WIDE("tilerendersize='grid' fillmode='preserve-aspect-fit'", "") LAYER("", CSV("1"))),
     "..../##../##../....", "", .options.subdivide = 4},
    {SQUARE(1, TILESET("", SHAPED(BOX(0, 0, 4, 4))) LAYER("offsetx='4'", CSV("1"))), ".#/..", "",
     .options.subdivide = 2},
    {SQUARE(1, TILESET("", SHAPED("<object x='8' width='8' height='2' rotation='90'/>"))
                   LAYER("", CSV("1"))),
     "...#/...#/...#/...#", "", .options.subdivide = 4},
    {SQUARE(1, TILESET("", SHAPED("<object><polygon points='0,0 8,0 0,8'/></object>"))
                   LAYER("", CSV("1073741825"))),
     "#.../##../###./####", "", .options.subdivide = 4},
    {SQUARE(3, COLLECTION MIDDLE_CELL(1)), "..#/.../...", ""},
    {SQUARE(4, COLLECTION OBJECT_LAYER("", "<object gid='1' y='32' width='32' height='32'/>")),
     "..##/..##/..../....", ""},
    {SQUARE(2, COLLECTION OBJECT_LAYER("", "<object gid='2147483649' y='16'/>")), "#./..", ""},
    {SQUARE(2, COLLECTION OBJECT_LAYER("", "<object gid='1' rotation='90'/>")), "../.#", ""},
    {SQUARE(3, COLLECTION OBJECT_LAYER("name='walls'", "<object gid='1' y='24'/>")), ".../##./##.",
     "", .options.tile_shapes = &no},
    {ISOMETRIC(TILESET("tilewidth='64' tileheight='96'",
                       "<grid orientation='isometric' width='64' height='32'/>" SHAPED(
                           BOX(16, 0, 16, 32))) LAYER("", CSV("0,0,0,0,1,0"))),
     "....../....../...#../...#..", "", .options.subdivide = 2},
    {ISOMETRIC(
         TILESET("tilewidth='64' tileheight='64'",
                 SHAPED("<object x='32' y='32'><polygon points='0,0 32,16 0,32 -32,16'/></object>"))
             LAYER("", CSV("0,0,1,0,0,0"))),
     "..#/...", ""},
    {JSON_MAP("\"tilesets\": [{\"tilewidth\": 64, \"tiles\": [{\"id\": 0, \"image\": \"a.png\", "
              "\"imagewidth\": 99, \"imageheight\": 8, \"width\": 16, \"objectgroup\": "
              "{\"objects\": [{\"width\": 8, \"height\": 4}]}}]}], \"layers\": [{\"data\": [0, 0, "
              "0, 2147483649, 0, 0]}]"),
     ".#./...", ""},
    {JSON_MAP("\"tilesets\": [{\"tiles\": {\"1\": {\"objectgroup\": {\"objects\": [{\"width\": 8, "
              "\"height\": 4}]}}}, \"tileproperties\": {\"1\": {\"cost\": 3}}}], \"layers\": "
              "[{\"data\": [1, 2, 0, 0, 0, 0]}]"),
     ".#./...", "", .options.cost_property = "cost", .costs = {"131/111"}},

    /* The finer grid serves for all else too. */
    {MAP(OBJECT_LAYER("name='walls'", BOX(4, 2, 8, 4))), "....../.##.../.##.../......", "",
     .options.subdivide = 2},
    {MAP(LAYER("name='walls' offsetx='4' offsety='2'", CSV("1,0,0,0,0,0"))),
     "....../.##.../.##.../......", "", .options.subdivide = 2},
    {"<map width='2000' height='1' tilewidth='1' tileheight='1'/>", NULL,
     "with subdivide, the map reaches 32000 x 16", .options.subdivide = 16,
     .code = PROBLEM_MAP_TOO_LARGE},
};

START_TEST(cases) {
    check_import(&CASES[_i]);
}
END_TEST

/* An L looks different in each of the eight ways. The oracle moves cells as Tiled's manual says:
 * the axes are swapped first, and then each is reversed. */
START_TEST(shapes_flip_with_their_tile) {
    static const char plain[4][5] = {"###.", "#...", "....", "...."};
    bool horizontal = _i & 4, vertical = _i & 2, diagonal = _i & 1;
    char expected[] = "..../..../..../....";
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            int column = diagonal ? y : x, row = diagonal ? x : y;
            expected[5 * (vertical ? 3 - row : row) + (horizontal ? 3 - column : column)] =
                plain[y][x];
        }
    }
    const char *text = text_of(
        SQUARE(1, TILESET("", SHAPED(BOX(0, 0, 6, 2) BOX(0, 2, 2, 2))) LAYER("", CSV("%u"))),
        1 | (unsigned)_i << 29);
    check_import(&(import_case){text, expected, "", .options.subdivide = 4});
}
END_TEST

START_TEST(drawing_is_metered) {
    uint64_t work[2];
    for (int i = 0; i < 2; i++) {
        gs_meter meter = {.ask_at = UINT64_MAX};
        const char *text = text_of(
            SQUARE(
                64,
                TILESET(
                    "",
                    SHAPED("<object x='0' y='-512' width='512' height='512'><ellipse/></object>"))
                    OBJECT_LAYER("", "<object gid='1' y='512'/><object gid='%d' y='512'/>")),
            i ? 1 : 2);
        gs_map_release(import_text(text, (import_options){.meter = &meter}).map);
        work[i] = meter.work;
    }
    ck_assert_uint_gt(work[1], work[0] + 64 * 40);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, cases, 0, COUNT_OF(CASES));
    tcase_add_loop_test(tests, shapes_flip_with_their_tile, 0, 8);
    tcase_add_test(tests, drawing_is_metered);
}
