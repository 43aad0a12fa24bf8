#include "format/importing.h"
#include "support/limits.h"

#define GRID_OF(name, width, cells)                                                                \
    "{\"__identifier\": \"" name                                                                   \
    "\", \"__type\": \"IntGrid\", \"layerDefUid\": 7, \"__cWid\": " width                          \
    ", \"__cHei\": 1, \"__gridSize\": 16, \"__pxTotalOffsetX\": -8, \"intGridCsv\": [" cells "]}"
#define GRID(name, cells) GRID_OF(name, "3", cells)
#define LEVEL(name, layers) "{\"identifier\": \"" name "\", \"layerInstances\": [" layers "]}"
#define PROJECT(levels)                                                                            \
    "{\"jsonVersion\": \"1.5.3\", \"defs\": {\"layers\": [{\"uid\": 7, \"intGridValues\": "        \
    "[{\"value\": 2, \"identifier\": \"water\"}]}]},\n\"levels\": [" levels "]}"
#define ONE_LEVEL(layers) PROJECT(LEVEL("Start", layers))
#define TWO_LEVELS PROJECT(LEVEL("A", GRID("G", "1,0,0")) "," LEVEL("B", GRID("G", "0,1,0")))
#define WORLD(name, levels) "{\"identifier\": \"" name "\", \"levels\": [" levels "]}"
#define NORTH WORLD("North", LEVEL("A", GRID("G", "1,0,0")) "," LEVEL("B", GRID("G", "0,1,0")))
#define SOUTH WORLD("South", LEVEL("A", GRID("G", "0,0,1")))
#define TWO_WORLDS                                                                                 \
    "{\"jsonVersion\": \"1\", \"levels\": [], \"worlds\": [" NORTH ", {}, " SOUTH "]}"
#define LINKED                                                                                     \
    PROJECT("{\"identifier\": \"Cave\", \"layerInstances\": null, \"externalRelPath\": "           \
            "\"art/cave.ldtkl\"}")

static const import_case CASES[] = {
    {ONE_LEVEL("{\"__type\": \"Entities\"}," GRID("G", "0,1,2")), ".##", .format = "ldtk"},
    {ONE_LEVEL(GRID("Paint", "1,1,1") "," GRID("Collisions", "0,1,0")), ".#."},
    {ONE_LEVEL(GRID("A", "1,0,0") "," GRID("B", "0,1,0")), "#^.",
     .options.solid_layers = "a,B:sight"},
    {ONE_LEVEL(GRID("G", "3,1,2")), ".#~", .options.solid_values = "1,Water:ground"},
    {ONE_LEVEL(GRID("Walls_2", "1,0,0") "," GRID("Walls", "0,1,0")), ".#.",
     "\"Walls_2\" look as if"},
    {ONE_LEVEL(GRID("Walls_2", "1,0,0") "," GRID("Walls", "0,1,0")), ".#.", "",
     .options.solid_layers = "Walls"},
    {ONE_LEVEL(GRID("G", "0,1,0")), ".#.", "cost_values gave no tile",
     .options.cost_values = "water:8"},
    {TWO_LEVELS, ".#.", .options.level = "b"},
    {"{\"jsonVersion\": \"1\", \"levels\": [], \"worlds\": [{\"levels\": [" LEVEL(
         "A", GRID("G", "1,0,0")) "]}]}",
     "#.."},
    {LEVEL("Alone", GRID("G", "0,0,1")), "..#", .format = "ldtk"},
    {LINKED, ".#", .options.directory = "tests/format/linked"},
    {LINKED, NULL, "external \"art/cave.ldtkl\""},
    {TWO_LEVELS, NULL, "level=NAME. Levels found: \"A\", \"B\"", .choices = "level: A|B"},
    {TWO_WORLDS, NULL, "has 3 levels", .choices = "level: North.A|North.B|South.A"},
    {TWO_WORLDS, NULL, "2 levels are named", .options.level = "A",
     .choices = "level: North.A|South.A"},
    {TWO_WORLDS, "..#", .options.level = "south.a"},
    {TWO_WORLDS, ".#.", .options.level = "B"},
    {ONE_LEVEL(GRID("G", "3,1,2")), ".#.", "", .options.cost_values = "water:8,3:4:sight",
     .costs = {"118", "411"}},
    {ONE_LEVEL(GRID("G", "0,1,2")), ".#~",
     .options = {.cost_values = "2:8:sight", .solid_values = "1,2:ground"},
     .costs = {"111", "118"}},
    {ONE_LEVEL(GRID("Ponds", "2,1,1") "," GRID("Walls", "3,3,1")), "..#", "",
     .options.cost_values = "water:8,3:4", .costs = {"841"}},
    {ONE_LEVEL(GRID("G", "0,1,2")), NULL, "found: \"water\"", .options.cost_values = "lava:3",
     .choices = "cost_values:"},
    {LEVEL("Alone", GRID("G", "0,0,1")), NULL, "zip", .options.solid_values = "water"},
    {ONE_LEVEL(GRID("G", "0,0,0")), "...", "no tile blocks"},
    {TWO_LEVELS, NULL, "no level is named \"C\"", .options.level = "C"},
    {ONE_LEVEL(GRID("A", "1,0,0") "," GRID("B", "0,1,0")), NULL, "found: \"A\", \"B\"",
     .choices = "solid_layers: A|B"},
    {ONE_LEVEL(GRID("A", "1,0,0")), NULL, "named \"B\"", .options.solid_layers = "B"},
    {ONE_LEVEL(GRID("A", "1,0,0")), NULL, "found: \"water\"", .options.solid_values = "lava"},
    {ONE_LEVEL(GRID("Walls", "1,0,0") "," GRID_OF("Solid", "2", "0,1")), NULL, "another grid"},
    {ONE_LEVEL(GRID("G", "0,1")), NULL, "has 2 numbers, but its size is 3 x 1"},
    {ONE_LEVEL(GRID_OF("G", "1e9", "0")), NULL, "16384", .code = PROBLEM_MAP_TOO_LARGE},
};

START_TEST(projects) {
    check_import(&CASES[_i]);
}
END_TEST

START_TEST(the_layer_sets_the_frame) {
    imported got = import_text(ONE_LEVEL(GRID("G", "0,1,2")), (import_options){0});
    const gs_map_def *def = gs_map_describe(got.map);
    ck_assert(def->tile_size.y == 16 && def->origin.x == -8 && def->origin.y == 0);
    ck_assert_str_eq(got.report.rule,
                     "in level \"Start\", the values other than 0 of IntGrid \"G\" block");
    gs_map_release(got.map);
}
END_TEST

static void note_level(void *context, const char *level, const gs_map *map,
                       const import_report *report, const problem *p) {
    (void)report;
    buffer_printf(context, "%s %s;", level ? level : "-", map ? drawing_of(map) : p->field);
}

START_TEST(each_level_is_a_map_of_its_own) {
    static const char *const cases[][3] = {
        {TWO_WORLDS, NULL, "North.A #..;North.B .#.;South.A ..#;"},
        {TWO_LEVELS, "B", "- .#.;"},
        {ONE_LEVEL(GRID("G", "0,1,0")), NULL, "- .#.;"},
        {PROJECT(LEVEL("A", "") "," LEVEL("B", GRID("G", "0,1,0"))), NULL,
         "A solid_layers;B .#.;"}};
    buffer seen = {0};
    format_import_levels(cases[_i][0], strlen(cases[_i][0]),
                         &(import_options){.level = cases[_i][1]}, note_level, &seen);
    ck_assert_str_eq(buffer_text(&seen), cases[_i][2]);
    buffer_free(&seen);
}
END_TEST

START_TEST(all_of_hundreds_of_levels_are_offered) {
    buffer text = {0};
    buffer_append_text(&text, "{\"jsonVersion\": \"1\", \"levels\": [");
    for (int i = 0; i < 700; i++)
        buffer_printf(&text, "{\"identifier\": \"Level_%d\"}%s", i, i < 699 ? "," : "]}");
    arena memory = {0};
    imported got =
        import_bytes(text.data, text.length, (import_options){.choices_memory = &memory});
    ck_assert_str_eq(got.problem.choices[699], "Level_699");
    ck_assert_ptr_null(got.problem.choices[700]);
    ck_assert_ptr_nonnull(strstr(got.problem.detail, "\" and many more"));
    arena_free(&memory);
    buffer_free(&text);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, projects, 0, COUNT_OF(CASES));
    tcase_add_loop_test(tests, each_level_is_a_map_of_its_own, 0, 4);
    tcase_add_test(tests, all_of_hundreds_of_levels_are_offered);
    tcase_add_test(tests, the_layer_sets_the_frame);
}
