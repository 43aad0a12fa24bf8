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
    in->is_image = true;
    import_remedy(in, "set threshold or invert");
    return true;
}
