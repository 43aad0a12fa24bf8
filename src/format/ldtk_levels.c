#include "format/ldtk_levels.h"

#include <stdio.h>

#include "format/choices.h"
#include "format/json_source.h"
#include "format/readers.h"
#include "format/text.h"

static bool is_level(const cJSON *node) {
    return json_member(node, "layerInstances", JSON_ANY_TYPE) != NULL;
}

bool looks_like_ldtk(const cJSON *root) {
    return is_level(root) || json_member(root, "jsonVersion", cJSON_String) ||
           (json_member(root, "defs", cJSON_Object) && json_member(root, "levels", cJSON_Array));
}

static const char *name_of(const cJSON *node) {
    return json_member_text(node, "identifier", json_member_text(node, "iid", ""));
}

bool ldtk_next_level(const cJSON *root, ldtk_level *level) {
    const cJSON *worlds = json_first_of(root, "worlds");
    if (level->node)
        level->node = level->node->next;
    else
        level->node = is_level(root) ? root : json_first_of(root, "levels");
    while (!level->node) {
        level->world = level->world ? level->world->next : worlds;
        if (!level->world)
            return false;
        level->node = json_first_of(level->world, "levels");
    }
    /* Names are unique only within a world. */
    if (level->world && worlds->next)
        snprintf(level->label, sizeof level->label, "%.128s.%.128s", name_of(level->world),
                 name_of(level->node));
    else
        snprintf(level->label, sizeof level->label, "%s", name_of(level->node));
    return true;
}

size_t ldtk_level_count(const cJSON *root) {
    size_t count = 0;
    for (ldtk_level level = {0}; ldtk_next_level(root, &level);)
        count++;
    return count;
}

static bool is_named(const ldtk_level *level, const char *name) {
    return span_equals_any_case(span_of(level->label), name) ||
           span_equals_any_case(span_of(name_of(level->node)), name) ||
           strcmp(json_member_text(level->node, "iid", ""), name) == 0;
}

const cJSON *ldtk_choose_level(importer *in) {
    const char *wanted = in->options->level;
    const cJSON *found = NULL;
    size_t matches = 0;
    for (ldtk_level level = {0}; ldtk_next_level(in->json, &level);) {
        if (!wanted || is_named(&level, wanted)) {
            found = level.node;
            matches++;
        }
    }
    if (matches == 1)
        return found;

    choices levels = choices_start(in);
    for (ldtk_level level = {0}; ldtk_next_level(in->json, &level);)
        if (!wanted || !matches || is_named(&level, wanted))
            choices_add(in, &levels, span_of(level.label));
    const char *names = mentions_text(&levels.named);
    if (wanted && matches)
        import_fail(in, "%zu levels are named \"%.64s\"; give one of %s, or its iid", matches,
                    wanted, names);
    else if (wanted)
        import_fail(in, "no level is named \"%.64s\". Levels found: %s", wanted, names);
    else
        import_fail(in, "the project has %zu levels; choose one with level=NAME. Levels found: %s",
                    matches, names);
    choices_offer(in, "level", &levels);
    return NULL;
}
