/* The rule for images: a dark pixel blocks, and a transparent one is open. */
#ifndef FORMAT_MASK_H
#define FORMAT_MASK_H

#include "format/importer.h"

typedef struct mask_rule {
    uint32_t limit; /* in thousandths of a level of brightness */
    bool invert;
} mask_rule;

/* Takes the rule from the options, and reports it. */
bool mask_rule_read(importer *in, mask_rule *rule);

/* `pixel` is red, green, blue and opacity, from 0 to 255. The weights are those of ITU-R BT.601. */
static inline gs_layers mask_blocks(mask_rule rule, const uint8_t pixel[4]) {
    bool is_dark = 299U * pixel[0] + 587U * pixel[1] + 114U * pixel[2] < rule.limit;
    return pixel[3] >= 128 && is_dark != rule.invert ? ALL_LAYERS : 0;
}

#endif
