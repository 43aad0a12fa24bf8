#include "api/filter_fields.h"

const char *const corner_rule_names[] = {[GS_CORNERS_GRAZE] = "graze",
                                         [GS_CORNERS_STRICT] = "strict",
                                         [GS_CORNERS_SQUEEZE] = "squeeze",
                                         NULL};
