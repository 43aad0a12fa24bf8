#include "api/parts/upload_options.h"

const char *const outside_names[] = {"blocked", "open", NULL};

import_options upload_options_for_import(upload_options *given) {
    import_options options = given->plain;
    given->outside_open = given->outside != 0;
    options.tile_size = given->has_tile_size ? &given->tile_size : NULL;
    options.origin = given->has_origin ? &given->origin : NULL;
    options.outside_open = given->has_outside ? &given->outside_open : NULL;
    options.threshold = given->has_threshold ? &given->threshold : NULL;
    options.max_step = given->has_max_step ? &given->max_step : NULL;
    options.tile_shapes = given->has_tile_shapes ? &given->tile_shapes : NULL;
    return options;
}
