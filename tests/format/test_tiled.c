/* Tiled maps, as TMX and as JSON. */
#include "format/importing.h"
#include "format/tiled_text.h"
#include "support/limits.h"

#define PACKED(method, text) "<data encoding='base64' compression='" method "'>\n " text "\n</data>"
#define WALLS(data) MAP(LAYER("name='Walls'", data))
#define CELLS CSV("\n0,2,0,\n1,0,2147483651\n")
#define TILES                                                                                      \
    "<tileset firstgid='1'><tile id='0'>" PROPERTY(                                                \
        "water", "1") "</tile></tileset>"                                                          \
                      "<tileset firstgid='2'><tile id='1'>" PROPERTY("Collides",                   \
                                                                     "true") "</tile></tileset>"
#define SHAPED_TILE                                                                                \
    "<tileset firstgid='1'><tile id='0'><objectgroup><object width='8' "                           \
    "height='4'/></objectgroup></tile></tileset>"
#define OBJECTS(objects)                                                                           \
    "<map width='5' height='5' tilewidth='10' tileheight='10'>"                                    \
    "<tileset firstgid='1' tilewidth='10' tileheight='10'/>"                                       \
    "<tileset firstgid='9' objectalignment='center'/>"                                             \
    "<objectgroup name='collision'>" objects "</objectgroup></map>"
#define JSON_WALLS(members) JSON_MAP("\"layers\": [{\"name\": \"walls\", " members "}]")

static const import_case ENCODINGS[] = {
    {WALLS(CELLS), ".#./#.#", .format = "tiled"},
    {WALLS("<data>\n<tile/> <tile gid='2'/><tile/><tile gid='1'/><tile gid='0'/><tile gid='3'/>"
           "</data>"),
     ".#./#.#"},
    {WALLS(PACKED("", "AAAAAAIAAAAAAAAAAQAAAAAAAAADAACA")), ".#./#.#"},
    {WALLS(PACKED("zlib", "eJxjYGBgYGKAAEYozczA0AAAANgAhw==")), ".#./#.#"},
    {WALLS(PACKED("gzip", "H4sIAAAAAAACA2NgYGBgYoAARijNzMDQAAAN3KcNGAAAAA==")), ".#./#.#"},
    {WALLS(PACKED("zstd", "KLUv/SAYpQAAYAAAAAACAAEAAwAAgAIAYOABFAE=")), ".#./#.#"},
    {WALLS(CSV("268435456,2,2147483648,1,0,3,")), ".#./#.#"},
    {"\xef\xbb\xbf\r\n<?xml version='1.0' encoding='UTF-16'?>\r\n<!DOCTYPE map SYSTEM 'map.dtd'>"
     "<!-- caf\xe9 -->" WALLS(CELLS),
     ".#./#.#"},
    {JSON_WALLS("\"data\": [0, 2, 0, 1, 0, 3]"), ".#./#.#", .format = "tiled"},
    {JSON_WALLS("\"data\": [0,  2,  0,\n 1,  0,  2147483651]"), ".#./#.#"},
    {JSON_WALLS("\"encoding\": \"base64\", \"compression\": \"zlib\", \"data\": "
                "\"eJxjYGBgYGKAAEYozczA0AAAANgAhw==\""),
     ".#./#.#"},
    {WALLS(CSV("0,2,0,1,0")), NULL, "line 2, column 1: the data of layer \"Walls\" has 5 tiles"},
    {WALLS(CSV("0,2,0,1,0,3,4")), NULL, "has 7 tiles"},
    {WALLS(CSV("0,2,0\n1,0,3,4")), NULL, "item 3 is not a tile id"},
    {WALLS(CSV("0,2,0,1,0,4294967296")), NULL, "item 6"},
    {WALLS(""), NULL, "has 0 tiles"},
    {WALLS(PACKED("zlib", "H4sIAAAAAAACA2NgYGBgYoAARijNzMDQAAAN3KcNGAAAAA==")), NULL, "damaged"},
    {WALLS(PACKED("lzma", "AAAA")), NULL, "\"lzma\" is not"},
    {MAP(LAYER("name='walls' width='1' height='1'",
               PACKED("zstd", "KLUv/SAYpQAAYAAAAAACAAEAAwAAgAIAYOABFAE="))),
     NULL, "more than the 4 bytes"},
    {MAP(LAYER("name='walls' width='9000' height='9000'",
               PACKED("zlib", "eJxjYGBgYGKAAEYozczA0AAAANgAhw=="))),
     NULL, "128 MiB", .code = PROBLEM_MAP_TOO_LARGE},
    {"<map width='99999' height='2' tilewidth='1' tileheight='1'/>", NULL, "16384",
     .code = PROBLEM_MAP_TOO_LARGE},
    {MAP_WITH("tilewidth='wide' tileheight='4'", ""), NULL, "tilewidth must be a number"},
    {MAP("<layer>\n</map>"), NULL, "line 3, column 3: the XML is broken"},
    {"<map width='3'><layer>", NULL, "ends too soon"},
    {"<!DOCTYPE map [<!ENTITY a 'aaaa'>]>" WALLS(CELLS), NULL, "entities"},
    {"<html></html>", NULL, "<html>"},
    {"<tileset name='a'/>", NULL, "a Tiled tileset, not a map"},
    {MAP_WITH("orientation='hexagonal'", ""), NULL, "the map is hexagonal"},
    {JSON_MAP("\"orientation\": \"staggered\""), NULL, "the map is staggered"},
};

static const import_case RULES[] = {
    {MAP(SHAPED_TILE LAYER("name='Walls'", CELLS)), ".#./#.#", "collision editor"},
    {MAP(SHAPED_TILE LAYER("name='Ground'", CELLS)), ".../#.."},
    {MAP(SHAPED_TILE LAYER("name='Ground'", CELLS)), ".../#..", "tile_shapes=true",
     .options.solid_values = "1"},
    {JSON_MAP("\"tilesets\": [{\"tiles\": [{\"id\": 0, \"objectgroup\": {}}]}]"), NULL,
     "nothing in the map"},
    {MAP(LAYER("name='art'", CSV("1,1,1,1,1,1")) LAYER("name='OBSTACLES'", CSV("1,0,0,0,0,0"))
             LAYER("name='x' visible='0'", PROPERTY("solid", "true") CSV("0,0,0,0,0,1"))),
     "#../..#"},
    {MAP("<group name='Collision'><group>" LAYER("name='a'", CELLS)
             LAYER("name='b'", PROPERTY("solid", "false") CSV("1,1,1,1,1,1")) "</group></group>"),
     ".#./#.#"},
    {MAP(TILES LAYER("name='a'", CELLS)), ".../..#"},
    {MAP(TILES LAYER("name='a'", CELLS)), ".../~.#",
     .options.solid_property = "collides,water:ground"},
    {MAP(TILES LAYER("name='a'", CELLS)), ".^./#..", .options.solid_values = "1,2:sight"},
    {MAP(TILES LAYER("name='a'", CELLS) LAYER("name='walls'", CSV("1,0,0,0,0,0"))), ".~./~.~",
     .options.solid_layers = "A:ground"},
    {MAP(LAYER("name='a'", CELLS) LAYER("name='b'", CSV("0,0,0,0,0,0"))), "#.#/.#.",
     .options = {.solid_layers = "a", .solid_values = "0"}},
    {JSON_MAP(
         "\"tilesets\": [{\"firstgid\": 1, \"tileproperties\": {\"1\": {\"solid\": \"true\"}}}],"
         "\"layers\": [{\"data\": [0, 2, 0, 1, 0, 3]}]"),
     ".#./..."},
    {JSON_MAP(
         "\"layers\": [{\"type\": \"group\", \"offsetx\": 8, \"layers\": [{\"data\": [0, 2, 0, "
         "1, 0, 3], \"properties\": [{\"name\": \"blocked\", \"value\": true}]}]}]"),
     "..#/.#.", "(1) off the map"},
    {MAP("<group offsetx='-16' offsety='-4'>" LAYER("name='walls' offsetx='8'", CELLS) "</group>"),
     ".#./...", "(2) off the map"},
    {MAP(LAYER("name='walls' offsetx='1'", CELLS)), ".#./#.#", "rounded"},
    {ISOMETRIC(LAYER("name='walls' offsetx='32' offsety='16'", CELLS)), "..#/.#.",
     "(1) off the map"},
    {MAP("<tileset firstgid='1' source='art/set.tsx'/>" LAYER("name='walls'", CELLS)), ".#./#.#",
     "\"art/set.tsx\""},
    {MAP("<tileset firstgid='1' source='art/set.tsx'/>" LAYER("name='a'", CELLS)), ".#./#.#",
     .options.solid_layers = "a"},
    {MAP("<tileset firstgid='1' source='art/set.tsx'/>" LAYER("name='a'", CELLS)), NULL,
     "needs the external \"art/set.tsx\""},
    {MAP("<tileset firstgid='1' source='art/set.tsx'/>" LAYER("name='a'", CELLS)), ".#./..#",
     .options.directory = "tests/format/linked"},
    {MAP("<tileset firstgid='1' source='art/set.tsx'/><tileset firstgid='3' "
         "source='art/set.tsj'/>" LAYER("name='a'", CSV("1,2,3,4,0,0"))),
     ".#./#..", .options.directory = "tests/format/linked"},
    {MAP("<tileset firstgid='1' source='gone.tsx'/>" LAYER("name='walls'", CELLS)), ".#./#.#",
     "No such file", .options.directory = "tests/format/linked"},
    {MAP(LAYER("name='Ground'", PROPERTY("solid", "false") CELLS)), NULL,
     "Layers found: \"Ground\". Properties found: \"solid\""},
    {MAP(LAYER("name='a'", "<properties><property name='kind'>" PROPERTY(
                               "solid", "true") "</property></properties>" CELLS)),
     NULL, "nothing in the map"},
    {WALLS(CELLS), NULL, "named \"Water\"", .options.solid_layers = "walls,Water"},
};

static const import_case SHAPES[] = {
    {OBJECTS("<object x='10' y='10' width='20' height='10'/>"), "...../.##../...../...../....."},
    {OBJECTS("<object x='9' y='9.9999' width='12' height='10.0002'/>"),
     "...../###../...../...../....."},
    {OBJECTS("<object x='20' y='10' width='30' height='10' rotation='90'/>"),
     "...../.#.../.#.../.#.../....."},
    {OBJECTS("<object x='5' y='5' width='40' height='40'><ellipse/></object>"),
     ".###./#####/#####/#####/.###."},
    {OBJECTS("<object x='5' y='5' width='60' height='40'><capsule/></object>"),
     ".####/#####/#####/#####/.####", "92% of the tiles block"},
    {OBJECTS("<object x='10' y='10'><polygon points='0,0 30,0  0,30'/></object>"),
     "...../.###./.##../.#.../....."},
    {OBJECTS("<object x='10' y='10'><polyline points='0,0 30,0 30,25'/></object>"),
     "...../.####/....#/....#/.....", "subdivide"},
    {OBJECTS("<object gid='2147483649' x='10' y='20'/><object gid='9' x='40' y='40' width='20' "
             "height='20'/>"),
     "...../.#.../...../...##/...##"},
    {OBJECTS("<object x='-1e9' y='45' width='2e9' height='1e9'/>"),
     "...../...../...../...../#####"},
    {OBJECTS("<object x='5' y='5'><point/></object>"), "...../...../...../...../.....", "points"},
    {OBJECTS("<object x='50' y='0' width='9' height='9'/>"), "...../...../...../...../.....",
     "no tile"},
    {OBJECTS("<object template='art/wedge.tx' x='10' y='10'/>"), "...../...../...../...../.....",
     "\"art/wedge.tx\""},
    {OBJECTS("<object template='art/wedge.tx' x='10' y='10'/><object template='art/wedge.tx' "
             "x='50' y='50' rotation='180'/>"),
     "...../.##../.#.../....#/...##", .options.directory = "tests/format/linked"},
    {MAP("<objectgroup><object template='art/rock.tx' x='8' y='4'/><object template='art/rock.tx' "
         "x='0' y='0'>" PROPERTY("solid", "false") "</object></objectgroup>"),
     ".../.#.", .options.directory = "tests/format/linked"},
    {MAP("<objectgroup offsety='4'><object width='8' height='4'>" PROPERTY(
         "collides", "true") "</object><object x='8' width='8' height='4'/></objectgroup>"),
     ".../#.."},
    {ISOMETRIC("<tileset/><objectgroup name='solid'><object x='32' width='64' height='32'/>"
               "<object gid='1' x='32' y='64' width='64' height='96'/></objectgroup>"),
     ".##/#.."},
    {JSON_WALLS("\"type\": \"objectgroup\", \"objects\": [{\"x\": 0, \"y\": 0, \"polygon\": "
                "[{\"x\": 0, \"y\": 0}, {\"x\": 16, \"y\": 0}, {\"x\": 0, \"y\": 8}]}]"),
     "##./#.."},
    {OBJECTS("<object><polygon points='0,0 1'/></object>"), NULL, "an x and a y"},
};

START_TEST(encodings) {
    check_import(&ENCODINGS[_i]);
}
END_TEST

START_TEST(rules) {
    check_import(&RULES[_i]);
}
END_TEST

START_TEST(shapes) {
    check_import(&SHAPES[_i]);
}
END_TEST

START_TEST(chunks_set_the_origin) {
    const char *text = MAP_WITH(
        "infinite='1' tilewidth='8' tileheight='4'",
        LAYER("name='art'", CSV("<chunk x='0' y='0' width='2' height='1'>1,1</chunk>"))
            LAYER("name='solid'", CSV("")) LAYER(
                "name='walls'",
                CSV("\n<chunk x='-2' y='-1' width='2' height='1'>0,1</chunk>"
                    "<chunk x='-2' y='0' width='2' height='1'>1,0</chunk>")) "<objectgroup "
                                                                             "name='blocked'><"
                                                                             "object x='8' y='-4' "
                                                                             "width='8' "
                                                                             "height='4'/>"
                                                                             "</objectgroup>");
    imported got = import_text(text, (import_options){.tile_size = _i ? &(gs_vec2){2, 3} : NULL});
    ck_assert_msg(got.map, "%s", got.problem.detail);
    ck_assert_str_eq(drawing_of(got.map), ".#.#/#...");
    ck_assert_str_eq(got.report.rule, "layers \"solid\", \"walls\", \"blocked\" block");
    const gs_map_def *def = gs_map_describe(got.map);
    ck_assert_double_eq(def->tile_size.x, _i ? 2 : 8);
    ck_assert_double_eq(def->origin.x, _i ? -4 : -16);
    ck_assert_double_eq(def->origin.y, _i ? -3 : -4);
    gs_map_release(got.map);
}
END_TEST

static void check_repeated(const char *start, const char *piece, int count, const char *end,
                           import_case expected) {
    buffer text = {0};
    buffer_append_text(&text, start);
    for (int i = 0; i < count; i++)
        buffer_append_text(&text, piece);
    buffer_append_text(&text, end);
    check_import_bytes(&expected, text.data, text.length);
    buffer_free(&text);
}

START_TEST(nesting_and_work_are_bounded) {
    check_repeated("<map>", "<group>", 100000, "", (import_case){.says = "nested more than 128"});
    check_repeated("{\"tilewidth\":", "[", 100000, "", (import_case){.says = "nested"});
    check_repeated("<map width='1' height='16384' tilewidth='1' tileheight='1'>"
                   "<objectgroup name='walls'><object><polygon points='",
                   "0,0 1,0 ", 10000, "1,16384'/></object></objectgroup></map>",
                   (import_case){.says = "--max-work",
                                 .options.meter = &(gs_meter){.ask_at = 10000000},
                                 .code = PROBLEM_TOO_MUCH_WORK});
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, encodings, 0, COUNT_OF(ENCODINGS));
    tcase_add_loop_test(tests, rules, 0, COUNT_OF(RULES));
    tcase_add_loop_test(tests, shapes, 0, COUNT_OF(SHAPES));
    tcase_add_loop_test(tests, chunks_set_the_origin, 0, 2);
    tcase_add_test(tests, nesting_and_work_are_bounded);
}
