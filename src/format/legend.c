#include "format/legend.h"

#include <stdio.h>

#include "format/text.h"
#include "support/limits.h"
#include "support/utf8.h"

static void define_all(legend *l, const char *characters, gs_layers layers) {
    for (; *characters; characters++)
        l->ascii[(uint8_t)*characters] = layers;
}

void legend_init_default(legend *l) {
    for (size_t i = 0; i < COUNT_OF(l->ascii); i++)
        l->ascii[i] = LEGEND_UNKNOWN;
    l->wide_count = 0;
    define_all(l, ". 0GS", 0);
    define_all(l, "#1X@OT", ALL_LAYERS);
    define_all(l, "~W", 1);
}

static uint32_t bytes_of(const char *character, size_t length) {
    uint32_t bytes = 0;
    memcpy(&bytes, character, length);
    return bytes;
}

/* The first entry that is not below `bytes`. */
static size_t wide_position(const legend *l, uint32_t bytes) {
    size_t low = 0, high = l->wide_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (l->wide[middle].bytes < bytes)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool legend_define(legend *l, span character, gs_layers layers) {
    if (character.length == 1) {
        l->ascii[*character.text & 0x7f] = layers;
        return true;
    }
    if (l->wide_count == LEGEND_MAX_WIDE)
        return false;
    uint32_t bytes = bytes_of(character.text, character.length);
    size_t at = wide_position(l, bytes);
    memmove(&l->wide[at + 1], &l->wide[at], (l->wide_count++ - at) * sizeof *l->wide);
    l->wide[at] = (struct legend_entry){bytes, layers};
    return true;
}

int32_t legend_look_up(const legend *l, span text, size_t *length) {
    *length = 1;
    if (!(*text.text & 0x80))
        return l->ascii[(uint8_t)*text.text];
    size_t well_formed = utf8_character_length(text.text, text.length);
    if (!well_formed)
        return LEGEND_UNKNOWN;
    *length = well_formed;
    uint32_t bytes = bytes_of(text.text, well_formed);
    size_t at = wide_position(l, bytes);
    return at < l->wide_count && l->wide[at].bytes == bytes ? l->wide[at].layers : LEGEND_UNKNOWN;
}

const char *legend_read_row(const legend *l, span row, gs_layers *tiles) {
    const char *at = row.text, *end = span_end(row);
    while (at < end) {
        size_t length;
        int32_t layers = legend_look_up(l, span_between(at, end), &length);
        if (layers == LEGEND_UNKNOWN)
            break;
        if (tiles)
            *tiles++ = (gs_layers)layers;
        at += length;
    }
    return at;
}

legend_complaint legend_complain(const legend *l, span text) {
    char known[COUNT_OF(l->ascii)] = "", name[16];
    size_t count = 0, length = utf8_character_length(text.text, text.length);
    for (int c = '!'; c <= '~'; c++)
        if (l->ascii[c] != LEGEND_UNKNOWN)
            known[count++] = (char)c;
    if (*text.text == '\t')
        snprintf(name, sizeof name, "a tab");
    else if (length == 0 || (uint8_t)*text.text < ' ')
        snprintf(name, sizeof name, "byte 0x%02x", (uint8_t)*text.text);
    else
        snprintf(name, sizeof name, "'%.*s'", (int)length, text.text);
    legend_complaint complaint;
    snprintf(complaint.text, sizeof complaint.text, "%s is not a tile; the legend has space and %s",
             name, known);
    return complaint;
}
