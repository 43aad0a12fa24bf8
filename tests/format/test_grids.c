/* Text grids, Moving AI maps and number grids, as people save them. */
#include "format/importing.h"
#include "support/limits.h"

#define HEADER "type octile\nheight 2\nwidth 3\nmap\n"

static const import_case TEXT[] = {
    {"..#\n.~.\n", "..#/.~.", .format = "text"},
    {". 0GS\n#1X@O\nT~W..\n", "...../#####/#~~..", .options.format = "text"},
    {"# # #\n# . #\n", "#.#.#/#...#", "spaces within rows"},
    {"0110\n1001\n", ".##./#..#", .format = "text"},
    {"..#\r\n.~.", "..#/.~."},
    {"..#\r.~.\r", "..#/.~."},
    {"..#\r\r\n.~.\r\r\n", "..#/.~."},
    {"\xef\xbb\xbf\n \n..#\n.~.\n\n\t\n", "..#/.~."},
    {"..#\n", "..#"},
    {"..#", "..#", .options.newlines_intact = true},
    {"   \n# #\n   \n\n", ".../#.#/..."},
    {"## \n#  \n", "##./#.."},
    {"..# \n.~.\t\n", "..#/.~.", "ends of rows"},
    {".# \n#. \n", ".#/#.", "ends of rows"},
    {"X X \nXXX \n", "#.#./###.", "ends in a space"},
    {"..ab..#\n......\n", NULL, "line 1, column 3: 'a'"},
    {"Level one\n\n..#\n.~.\n", "..#/.~.", "line 1 cannot be a row"},
    {"\n# by me\n.#\n~.\n", ".#/~.", "line 2 cannot be a row"},
    {"[Level 1]\n..#\n.~.\n", "..#/.~.", "[Level 1]"},
    {"12 34\n..#\n.~.\n", "..#/.~.", "12 34"},
    {"1 1\n111\n", "#.#/###", .options.format = "text"},
    {"..#.~.", NULL, "curl -T"},
    {"", NULL, "empty"},
    {" \n\n", NULL, "empty"},
    {"..#\n.q.\n", NULL, "line 2, column 2: 'q' is not a tile"},
    {"ab#\n...\n", NULL, "line 1, column 1: 'a'"},
    {"..x#\n...\n", NULL, "line 1, column 3: 'x'"},
    {"..# top wall\n...\n", NULL, "line 1, column 5"},
    {"...\n.\xe2\x96\x88.\n", NULL, "line 2, column 2: '\xe2\x96\x88'"},
    {"0120\n0010\n", NULL, "line 1, column 3: '2'"},
    {"..#\r\n.~\r\n", NULL, "line 2, column 3: this row has 2 tiles and the first has 3"},
    {"..#\n\n.~.\n", NULL, "line 2, column 1: a blank line"},
    {"..#\n.~.\nthe end\n", NULL, "line 3, column 1"},
    {"..\n", NULL, "threshold does not apply", .options.threshold = &(const double){5},
     .code = PROBLEM_INVALID_FIELD},
    {"..\n", NULL, "\"movingai\"", .options.format = "bmp", .code = PROBLEM_INVALID_FIELD},
    {"..\n", NULL, "name of its own", .options.layers = "a,a", .code = PROBLEM_INVALID_FIELD},
    {"..\n", NULL, "width and height", .options.tile_size = &(const gs_vec2){0, 0},
     .code = PROBLEM_INVALID_FIELD},
};

static const import_case MOVINGAI[] = {
    {HEADER ".@T\nSWG\n", ".##/.~.", .format = "movingai"},
    {"\r\nWIDTH 3\r\nHeight: 2\r\nType Octile\r\nMAP\r\n\r\n.@T \r\nSWG\r\n\r\n", ".##/.~."},
    {"height 2\nwidth 3\n.@T\nSWG", ".##/.~."},
    {"Map of the arena\n" HEADER ".@T\nSWG\n", ".##/.~.", "line 1 cannot be a row"},
    {HEADER ".@T\n", NULL, "line 5, column 4: the file ends after 1 rows"},
    {HEADER ".@T\n...\n...\n", NULL, "line 7, column 1: the header says height 2"},
    {HEADER ".@T.\n....\n", NULL, "line 5, column 4: this row has 4 tiles"},
    {HEADER ".@T\n\n...\n", NULL, "line 6"},
    {HEADER ".@T\n.?.\n", NULL, "line 6, column 2: '?'"},
    {"type octileheight 2width 3map.@TSWG", NULL, "curl -T", .options.newlines_intact = true},
    {"type octile\nheight 2\nmap\n..\n..\n", NULL, "no \"width\""},
    {"type octile\nheight two\nwidth 2\nmap\n", NULL, "line 2, column 8"},
    {"height 1\nheight 1\nwidth 1\nmap\n.\n", NULL, "twice"},
    {"type octile\nheight 99999999999\nwidth 2\nmap\n", NULL, "16384",
     .code = PROBLEM_MAP_TOO_LARGE},
};

static const import_case NUMBERS[] = {
    {"0,1,2,3\n0,0,1,0\n", ".###/..#.", "first row counts from 0 to 3"},
    {"1,0\n2,0\n3,1\n4,0\n", "#./#./##/#.", "first column counts from 1 to 4"},
    {"0,1,2,4\n0,0,1,0\n", ".###/..#."},
    {",,\n1,0,1\n", "#.#", "line 1 cannot be a row"},
    {"0,0,1\n7,0,0\n", "..#/#..", .format = "numbers"},
    {"0 0 1\n1 0 0", "..#/#..", .format = "numbers"},
    {"0;0;1;\r\n7;0;0;\r\n;;;\r\n", "..#/#.."},
    {"0\t0\t1\t\n7\t0\t0\t\n", "..#/#.."},
    {"  0   0   1\n 17   0   0\n", "..#/#.."},
    {"0, 0, 1,\n7, 0, 0\n", "..#/#.."},
    {"\"0\",\"0\",\"1\"\n\"7\",\"0\",\"0\"\n", "..#/#.."},
    {"\"0\",\"1\",\"\"\n\"7\",\"0\",\"\"\n", ".#/#."},
    {"0.0e+00 0.0e+00 1.0e+00\n5.0e-01 0.0e+00 0.0e+00\n", "..#/#.."},
    {"0,0;0,0;1,0\n0,5;0,0;0,0\n", "..#/#.."},
    {"0,0\t0,0\t1,0\n0,5\t0,0\t0,0\n", "..#/#.."},
    {"-1,-1,0\n-2147483645,-1,-1\n", "..#/#.."},
    {"[[0,0,1],\n [7,0,0]]", "..#/#..", .format = "numbers"},
    {"[[0, 0, 0, 0, 0, 0, 0, 0, 0, 1e0],[0,0,0,0,0,0,0,0,2,0]]", ".........#/........#."},
    {"0\n5\n", "./#", .options.format = "numbers"},
    {"1,2,3\n4,5,6\n", "#~./^^#", .options.solid_values = "1,2:ground,4-6:sight,6:ground"},
    {"Level 1,,\n0,0,1\n7,0,0\n", "..#/#..", "line 1 cannot be a row"},
    {"sep=;\n0;0;1\n7;0;0\n", "..#/#..", "sep=;"},
    {"# 3 2\n0,0,1\n7,0,0\n", "..#/#..", "# 3 2"},
    {"0,0,17,0,0", NULL, "curl -T"},
    {"0,x,1\n7,0,0\n", NULL, "line 1, column 3: \"x\" is not a number"},
    {"0,0,1\n7,,0\n", NULL, "line 2, column 3: a cell is empty"},
    {"0\t0\t1\n7\t\t0\t0\n", NULL, "line 2, column 3: a cell is empty"},
    {"0,0,1\n7,0\n", NULL, "line 2, column 1: this row has 2 numbers and the first has 3"},
    {"0,0,1\n\n7,0,0\n", NULL, "line 2, column 1: a blank line"},
    {"11111\n1   1\n11111\n", NULL, "format=text"},
    {"[[0,0],\n[0]]", NULL, "line 2, column 1: this row has 1"},
    {"[[0,0],[0,\"a\"]]", NULL, "array of numbers"},
    {"[[0, 0, 0, 0, 0, 0, 0, 0, 0, 1e999]]", NULL, "array of numbers"},
    {"0,1\n", NULL, "\"1:air\"", .options.solid_values = "1:air", .code = PROBLEM_INVALID_FIELD},
};

START_TEST(text_grids) {
    check_import(&TEXT[_i]);
}
END_TEST

START_TEST(movingai_maps) {
    check_import(&MOVINGAI[_i]);
}
END_TEST

START_TEST(number_grids) {
    check_import(&NUMBERS[_i]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, text_grids, 0, COUNT_OF(TEXT));
    tcase_add_loop_test(tests, movingai_maps, 0, COUNT_OF(MOVINGAI));
    tcase_add_loop_test(tests, number_grids, 0, COUNT_OF(NUMBERS));
}
