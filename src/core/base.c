#include <gridsweep/base.h>

#include <stdlib.h>
#include <string.h>

#include "core/fixed.h"

const char *gs_version(void) {
    return GS_VERSION;
}

const char *gs_status_text(gs_status status) {
    switch (status) {
    case GS_OK:
        return "no error";
    case GS_ERROR_ARGUMENT:
        return "an argument is missing or has a value that does not exist";
    case GS_ERROR_MEMORY:
        return "out of memory";
    case GS_ERROR_COORDINATE:
        return "a coordinate must be finite and within 32767 tiles of the origin";
    case GS_ERROR_MAP_SIZE:
        return "a map must have 1 to 16384 tiles a side and at most 67108864 in all";
    case GS_ERROR_TILE_SIZE:
        return "a tile's width and height must be from 0.000001 to 1000000";
    case GS_ERROR_ORIGIN:
        return "the origin must be finite and within 1000000000 tiles of zero";
    case GS_ERROR_NAME:
        return "a name must be 1 to 64 letters, digits, '.', '_' or '-', and start with a letter "
               "or digit";
    case GS_ERROR_LAYER:
        return "a layer must be one of the map's 1 to 16, each with a name of its own";
    case GS_ERROR_OFF_MAP:
        return "the tiles must lie within the map";
    case GS_ERROR_OBSTACLE_LIMIT:
        return "a map holds at most 262144 obstacles, and 8192 in one block of 64 x 64 tiles";
    case GS_ERROR_SIZE:
        return "a size must be above zero and within its limit";
    case GS_ERROR_UNSUPPORTED:
        return "this processor lacks the instructions asked for";
    case GS_ERROR_STOPPED:
        return "the meter stopped the work";
    case GS_ERROR_COST:
        return "a cost must be a whole number from 1 to 255";
    case GS_ERROR_TEAM:
        return "a team must be a whole number from 0 to 31";
    }
    return "unknown status";
}

void *gs_allocate(const gs_allocator *allocator, size_t size) {
    if (allocator && allocator->allocate)
        return allocator->allocate(allocator->context, size);
    return malloc(size ? size : 1);
}

void gs_release(const gs_allocator *allocator, void *memory, size_t size) {
    if (!memory)
        return;
    if (allocator && allocator->release)
        allocator->release(allocator->context, memory, size);
    else
        free(memory);
}

gs_status gs_snap(double world, double origin, double tile_size, int32_t *snapped) {
    if (!snapped)
        return GS_ERROR_ARGUMENT;
    return gs_snap_steps(world, origin, tile_size / GS_ONE, snapped) ? GS_OK : GS_ERROR_COORDINATE;
}

static bool is_alphanumeric(char c) {
    return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

bool gs_name_is_valid(const char *name) {
    if (!name || !is_alphanumeric(name[0]))
        return false;
    for (size_t i = 1; name[i]; i++)
        if (i == GS_MAX_NAME || !(is_alphanumeric(name[i]) || strchr("._-", name[i])))
            return false;
    return true;
}
