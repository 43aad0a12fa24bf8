#include "query/parts/walls.h"

const char *const corner_rule_names[] = {[GS_CORNERS_GRAZE] = "graze",
                                         [GS_CORNERS_STRICT] = "strict",
                                         [GS_CORNERS_SQUEEZE] = "squeeze",
                                         NULL};

bool walls_of(call *c, const walls_input *input, walls *w) {
    *w = (walls){c->map, input->filter, input->has_team ? (int)input->team : NO_TEAM};
    w->filter.ignore = input->ignore.names;
    w->filter.ignore_count = input->ignore.count;
    w->filter.meter = &c->meter;
    return !input->has_team ||
           call_outcome(c, "team", team_map(c, w->team, &w->map)) == QUERY_ANSWERED;
}
