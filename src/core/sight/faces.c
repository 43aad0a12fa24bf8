/* Which walls an open tile shows. A wall looks towards the eye: along its row, along its column,
 * and diagonally. It has no such way on an axis where the eye is between its two sides. */
#include "core/sight/scene.h"

/* One word of a row, and the words on either side of it. */
typedef struct trio {
    uint64_t before, word, after;
} trio;

/* Of one word, the columns that are wholly to the right of the eye, and to the left. */
typedef struct sides {
    uint64_t right, left;
} sides;

GS_SPECIALIZED trio trio_at(const uint64_t *row, int32_t word, int32_t words) {
    return (trio){word > 0 ? row[word - 1] : 0, row[word], word + 1 < words ? row[word + 1] : 0};
}

static inline trio both(trio a, trio b) {
    return (trio){a.before & b.before, a.word & b.word, a.after & b.after};
}

static inline trio opposite(trio a) {
    return (trio){~a.before, ~a.word, ~a.after};
}

/* The tiles of the word that are one column further from the eye than one of `tiles`. */
static inline uint64_t outward(trio tiles, sides s) {
    const int last = GS_WORD_BITS - 1;
    return (s.right & (tiles.word << 1 | tiles.before >> last)) |
           (s.left & (tiles.word >> 1 | tiles.after << last));
}

/* On one axis, the tiles that the eye is strictly within: one, or none if it is on a grid line. */
static gs_span level_with(int32_t eye) {
    const int32_t tile = eye >> GS_FRACTION_BITS;
    return (gs_span){tile, eye & GS_FRACTION_MASK ? tile : tile - 1};
}

static sides sides_of(const gs_scene *scene, int32_t word) {
    const gs_span own = level_with(scene->eye.x);
    return (sides){gs_span_in_word((gs_span){own.last + 1, scene->window.width - 1}, word),
                   gs_span_in_word((gs_span){0, own.first - 1}, word)};
}

/* Rows that all have the eye on one side: the row before `y` is `y + toward`. */
typedef struct band {
    gs_span rows;
    int32_t toward;
} band;

enum {
    BAND_COUNT = 3
};

static void find_bands(const gs_scene *scene, band bands[BAND_COUNT]) {
    const gs_span own = level_with(scene->eye.y);
    bands[0] = (band){{0, own.first - 1}, 1};
    bands[1] = (band){own, 0};
    bands[2] = (band){{own.last + 1, scene->window.height - 1}, -1};
}

/* The walls of a band that the tiles of `open` show. */
GS_SPECIALIZED void find_shown(const gs_scene *scene, const uint64_t *open, band b,
                               uint64_t *restrict shown, int32_t words) {
    for (int32_t word = 0; word < words; word++) {
        const sides s = sides_of(scene, word);
        for (ptrdiff_t y = b.rows.first; y <= b.rows.last; y++) {
            const ptrdiff_t row = y * words, before = (y + b.toward) * words;
            trio walls = trio_at(scene->walls + row, word, words);
            trio faces = both(walls, trio_at(open + before, word, words));
            uint64_t corners = outward(faces, s) & scene->walls[before + word];
            uint64_t flanks = outward(trio_at(open + row, word, words), s);
            shown[row + word] = walls.word & (faces.word | flanks | corners);
        }
    }
}

void gs_scene_add_facing_walls(gs_scene *scene) {
    uint64_t *shown = scene->spare;
    band bands[BAND_COUNT];
    find_bands(scene, bands);
    for (int i = 0; i < BAND_COUNT; i++) {
        if (scene->words == 1)
            find_shown(scene, scene->seen, bands[i], shown, 1);
        else
            find_shown(scene, scene->seen, bands[i], shown, scene->words);
    }
    for (int32_t i = 0; i < gs_scene_word_count(scene); i++)
        scene->seen[i] |= shown[i] & scene->in_range[i];
}

/* Returns the union of what is left in the band. */
GS_SPECIALIZED uint64_t drop_buried(gs_scene *scene, band b, int32_t words) {
    uint64_t *restrict wanted = scene->wanted, any = 0;
    for (int32_t word = 0; word < words; word++) {
        const sides s = sides_of(scene, word);
        for (ptrdiff_t y = b.rows.first; y <= b.rows.last; y++) {
            trio own = trio_at(scene->walls + y * words, word, words);
            trio open =
                opposite(both(own, trio_at(scene->walls + (y + b.toward) * words, word, words)));
            wanted[y * words + word] &= open.word | outward(open, s);
            any |= wanted[y * words + word];
        }
    }
    return any;
}

bool gs_scene_drop_buried_walls(gs_scene *scene) {
    band bands[BAND_COUNT];
    find_bands(scene, bands);
    uint64_t any = 0;
    for (int i = 0; i < BAND_COUNT; i++)
        any |= scene->words == 1 ? drop_buried(scene, bands[i], 1)
                                 : drop_buried(scene, bands[i], scene->words);
    return any != 0;
}

GS_SPECIALIZED void surround_walls(gs_scene *scene, int32_t words) {
    const int32_t count = gs_scene_word_count(scene);
    const sides either = {UINT64_MAX, UINT64_MAX};
    const uint64_t *walls = scene->walls, *in_range = scene->in_range;
    uint64_t *restrict wanted = scene->wanted, *restrict around = scene->spare;
    for (int32_t row = 0; row < count; row += words) {
        for (int32_t word = 0; word < words; word++) {
            trio own = both(trio_at(wanted + row, word, words), trio_at(walls + row, word, words));
            around[row + word] = own.word | outward(own, either);
        }
    }
    for (int32_t i = 0; i < count; i++)
        wanted[i] |= around[i] & in_range[i] & ~walls[i];
    for (int32_t i = words; i < count; i++)
        wanted[i] |= around[i - words] & in_range[i] & ~walls[i];
    for (int32_t i = 0; i < count - words; i++)
        wanted[i] |= around[i + words] & in_range[i] & ~walls[i];
}

void gs_scene_surround_wanted_walls(gs_scene *scene) {
    if (scene->words == 1)
        surround_walls(scene, 1);
    else
        surround_walls(scene, scene->words);
}
