#include "format/mask.h"

#include <math.h>

enum {
    DEFAULT_THRESHOLD = 128
};

bool mask_rule_read(importer *in, mask_rule *rule) {
    double threshold = in->options->threshold ? *in->options->threshold : DEFAULT_THRESHOLD;
    if (!(threshold >= 0 && threshold <= 256))
        return problem_in_field(in->p, PROBLEM_INVALID_FIELD, "threshold",
                                "threshold must be a brightness from 0 to 256");
    if (threshold > 0 && threshold < 1)
        import_warn(in, "threshold is on a scale of 0 to 255, so %g leaves only black dark",
                    threshold);
    *rule = (mask_rule){(uint32_t)ceil(threshold * 1000), in->options->invert};
    import_rule(in, "pixels %s than %g of 255 block, unless transparent",
                rule->invert ? "no darker" : "darker", threshold);
    return true;
}

void mask_warn_if_uniform(importer *in) {
    const gs_layers *tiles = (const gs_layers *)in->tiles.data;
    if (memcmp(tiles, tiles + 1, in->tiles.length - sizeof *tiles) == 0)
        import_warn(in, "%s pixel blocks; if that is wrong, set threshold or invert",
                    *tiles ? "every" : "no");
}
