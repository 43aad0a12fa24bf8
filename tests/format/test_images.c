/* PNG and Netpbm masks. */
#include <png.h>
#include <zlib.h>

#include "format/importing.h"
#include "support/counting_allocator.h"
#include "support/limits.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *bytes;
    size_t length;
    import_case expected;
} NETPBM[] = {
    {BYTES("P2 3 1 255 0 1 0"), {.drawing = "###", .says = "every pixel blocks"}},
    {BYTES("P2 2 1 255 200 255"), {.drawing = "..", .says = "no pixel blocks"}},
    {BYTES("P2\n# by hand\n3 1\n255\n0 127 128\n"), {.drawing = "##.", .format = "pgm"}},
    {BYTES("\xef\xbb\xbf\r\nP2 3 1 15\r\n7 8 15"), {.drawing = "#.."}},
    {BYTES("P5\n3 1\n255\n\n\xff\0"), {.drawing = "#.#"}},
    {BYTES("P5\r\n3 1\r\n255\r\n\xff\xff\0"), {.drawing = "..#"}},
    {BYTES("P5 2 1 65535\n\x7f\x00\x81\x00\n"), {.drawing = "#."}},
    {BYTES("P1 3 2\n101\n0 1 0\n"), {.drawing = "#.#/.#."}},
    {BYTES("P4 9 2\n\x80\x80\x40\0"), {.drawing = "#.......#/.#......."}},
    {BYTES("P3 2 1 255 0 0 255 0 255 0"), {.drawing = "#."}},
    {BYTES("P6 2 1 255\n\xff\0\0\xff\xff\0"), {.drawing = "#."}},
    {BYTES("P2 3 1 255 0 205 254"), {.drawing = "##.", .options.threshold = &(const double){250}}},
    {BYTES("P2 3 1 255 0 127 128"), {.drawing = "..#", .options.invert = true}},
    {BYTES("P2 1 1 255 0"),
     {.says = "0 to 256", .options.threshold = &(const double){-1}, .code = PROBLEM_INVALID_FIELD}},
    {BYTES("P2 3 1 15\n0 16 0"), {.says = "line 2, column 3: a pixel must be"}},
    {BYTES("P2 3 1 15\n0 10 \n"), {.says = "ends where a pixel"}},
    {BYTES("P2 1 1 15\n0\n0"), {.says = "line 3, column 1: the header says 1 x 1"}},
    {BYTES("P5 8000 8000 255\nabc"), {.says = "but 3 bytes follow"}},
    {BYTES("P5 2 1 255\nabc"), {.says = "but 3 bytes follow"}},
    {BYTES("P5 1 1 9\na"), {.says = "maximum is 9"}},
    {BYTES("P5 90000 1 255\n"), {.says = "16384", .code = PROBLEM_MAP_TOO_LARGE}},
    {BYTES("P23 12550 0 0"), {.says = "curl -T"}},
    {BYTES("\xff\xd8\xff\xe0"), {.says = "JPEG"}},
};

START_TEST(netpbm) {
    check_import_bytes(&NETPBM[_i].expected, NETPBM[_i].bytes, NETPBM[_i].length);
}
END_TEST

typedef struct png_kind {
    int colour, depth;
} png_kind;

static const png_kind KINDS[] = {
    {PNG_COLOR_TYPE_GRAY, 1},        {PNG_COLOR_TYPE_GRAY, 2},       {PNG_COLOR_TYPE_GRAY, 4},
    {PNG_COLOR_TYPE_GRAY, 8},        {PNG_COLOR_TYPE_GRAY, 16},      {PNG_COLOR_TYPE_GRAY_ALPHA, 8},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 16}, {PNG_COLOR_TYPE_RGB, 8},        {PNG_COLOR_TYPE_RGB, 16},
    {PNG_COLOR_TYPE_RGB_ALPHA, 8},   {PNG_COLOR_TYPE_RGB_ALPHA, 16}, {PNG_COLOR_TYPE_PALETTE, 2},
    {PNG_COLOR_TYPE_PALETTE, 4},     {PNG_COLOR_TYPE_PALETTE, 8}};

static void append_png_bytes(png_structp png, png_bytep bytes, size_t count) {
    buffer_append(png_get_io_ptr(png), bytes, count);
}

/* '#' is black, '.' white, and '_' dark but transparent; at one bit that can only be white. */
static uint8_t *put_pixel(uint8_t *at, png_kind kind, char pixel) {
    if (kind.colour == PNG_COLOR_TYPE_PALETTE) {
        *at = pixel == '.' ? 0 : pixel == '#' ? 1 : 2;
        return at + 1;
    }
    int bytes = kind.depth == 16 ? 2 : 1, white = kind.depth < 8 ? (1 << kind.depth) - 1 : 255;
    for (int i = 0; i < (kind.colour & PNG_COLOR_MASK_COLOR ? 3 : 1) * bytes; i++)
        *at++ = pixel == '.' ? white : pixel == '_';
    for (int i = 0; kind.colour & PNG_COLOR_MASK_ALPHA && i < bytes; i++)
        *at++ = pixel == '_' ? 0 : 255;
    return at;
}

static buffer make_png(png_kind kind, bool interlaced, const char *drawing) {
    size_t width = strcspn(drawing, "/"), height = (strlen(drawing) + 1) / (width + 1);
    buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append_png_bytes, NULL);
    png_set_IHDR(png, info, width, height, kind.depth, kind.colour, interlaced, 0, 0);
    png_uint_16 key = kind.depth == 16 ? 0x101 : 1;
    if (kind.colour == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{255, 255, 0}, {0, 0, 200}, {0, 0, 0}}, 3);
        png_set_tRNS(png, info, (png_byte[]){255, 255, 0}, 3, NULL);
    } else if (!(kind.colour & PNG_COLOR_MASK_ALPHA) && kind.depth > 1) {
        png_set_tRNS(png, info, NULL, 0, &(png_color_16){0, key, key, key, key});
    }
    png_write_info(png, info);
    png_set_packing(png);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--) {
        for (size_t y = 0; y < height; y++) {
            uint8_t row[256], *at = row;
            for (size_t x = 0; x < width; x++)
                at = put_pixel(at, kind, drawing[y * (width + 1) + x]);
            png_write_row(png, row);
        }
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

START_TEST(every_kind_of_png) {
    static const char *const pictures[][2] = {
        {"#._", "#.."},
        {"#/_/#/./#", "#/./#/./#"},
        {"#.._##..#./.#_#.#.##_/##..._#..#/..#.#.#..#/_#.##.._.#/#.#...###./.##.#_..#./#...##.#../"
         ".#.#..##.#",
         "#...##..#./.#.#.#.##./##....#..#/..#.#.#..#/.#.##....#/#.#...###./.##.#...#./#...##.#../"
         ".#.#..##.#"}};
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        buffer file = make_png(KINDS[_i / 2], _i % 2, pictures[i][0]);
        check_import_bytes(&(import_case){.drawing = pictures[i][1], .format = "png"}, file.data,
                           file.length);
        buffer_free(&file);
    }
}
END_TEST

START_TEST(transparent_stays_open_when_inverted) {
    buffer file = make_png((png_kind){PNG_COLOR_TYPE_RGB_ALPHA, 8}, false, "#._");
    check_import_bytes(&(import_case){.drawing = ".#.", .options.invert = true}, file.data,
                       file.length);
    check_import_bytes(&(import_case){.says = "ends too soon"}, file.data, file.length - 20);
    buffer_free(&file);
}
END_TEST

START_TEST(a_declared_size_costs_no_memory) {
    enum {
        HEADER = 12,
        HEADER_LENGTH = 17
    };
    buffer file = make_png(KINDS[0], false, "#.");
    png_bytep header = (png_bytep)file.data + HEADER;
    png_save_uint_32(header + 4, _i ? 2000000 : 8000);
    png_save_uint_32(header + 8, 8000);
    png_save_uint_32(header + HEADER_LENGTH, crc32(0, header, HEADER_LENGTH));
    counting_allocator scratch;
    counting_allocator_init(&scratch);
    imported got = import_bytes(file.data, file.length,
                                (import_options){.scratch_allocator = &scratch.allocator});
    ck_assert_int_eq(got.problem.code, _i ? PROBLEM_MAP_TOO_LARGE : PROBLEM_UNREADABLE_MAP);
    ck_assert_uint_lt(scratch.peak_bytes, 64 * KIB);
    buffer_free(&file);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, netpbm, 0, COUNT_OF(NETPBM));
    tcase_add_loop_test(tests, every_kind_of_png, 0, 2 * COUNT_OF(KINDS));
    tcase_add_test(tests, transparent_stays_open_when_inverted);
    tcase_add_loop_test(tests, a_declared_size_costs_no_memory, 0, 2);
}
