#include "format/room.h"

#include "format/text.h"

#define BLOCK_SIDE GS_BAND_ROWS
#define LEAST_TILES_WORTH_ASKING ((size_t)1 << 18)

static bool ask(importer *in, const gs_allocator *allocator, size_t size) {
    void *memory = gs_allocate(allocator, size);
    gs_release(allocator, memory, size);
    return memory || !size || problem_out_of_memory(in->p);
}

static bool has_wall(const legend *l, const char *tiles, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (l->ascii[tiles[i] & 0x7f] > 0)
            return true;
    return false;
}

bool room_for_rows(importer *in, const legend *l, span rows, size_t width) {
    if (rows.length < LEAST_TILES_WORTH_ASKING || width > GS_MAX_SIDE)
        return true;
    bool is_walled[GS_MAX_SIDE / BLOCK_SIDE];
    size_t height = 0, blocks = 0;
    for (span line; text_next_line(&rows, &line) && line.length >= width; height++) {
        if (height % BLOCK_SIDE == 0)
            memset(is_walled, 0, sizeof is_walled);
        for (size_t x = 0; x < width; x += BLOCK_SIDE) {
            size_t count = width - x < BLOCK_SIDE ? width - x : BLOCK_SIDE;
            if (!is_walled[x / BLOCK_SIDE] && has_wall(l, line.text + x, count)) {
                is_walled[x / BLOCK_SIDE] = true;
                blocks++;
            }
        }
    }
    size_t a_block =
        gs_map_least_bytes(&(gs_map_def){.width = 1, .height = 1}, &(gs_layers){1}, NULL);
    return ask(in, in->options->scratch_allocator,
               width * height * sizeof(gs_layers) + blocks * a_block);
}

bool room_for_map(importer *in) {
    if (in->tiles.length < LEAST_TILES_WORTH_ASKING * sizeof(gs_layers))
        return true;
    return ask(in, in->options->map_allocator,
               gs_map_least_bytes(&in->def, (const gs_layers *)in->tiles.data,
                                  (const int32_t *)in->heights.data));
}
