/* What every part of libgridsweep shares: version, status codes, memory and coordinates.
 *
 * The library never prints, aborts or keeps global state. Start every struct from `{0}`, which
 * selects the defaults. Its size never changes: later releases grow into its `reserved` members, or
 * add a struct for its `extension` to point to. */
#ifndef GRIDSWEEP_BASE_H
#define GRIDSWEEP_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For a Windows DLL, define GS_BUILDING_DLL to build it and GS_USING_DLL to use it. */
#if defined(GS_BUILDING_DLL)
#define GS_EXPORT __declspec(dllexport)
#elif defined(GS_USING_DLL)
#define GS_EXPORT __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GS_EXPORT __attribute__((visibility("default")))
#else
#define GS_EXPORT
#endif

#ifdef __cplusplus
#define GS_API extern "C" GS_EXPORT
#else
#define GS_API GS_EXPORT
#endif

#define GS_VERSION "0.1.0"

/* The version of the library that is linked, which may be later than GS_VERSION. */
GS_API const char *gs_version(void);

typedef enum gs_status {
    GS_OK = 0,
    GS_ERROR_ARGUMENT,   /* a null pointer, or a value that its enum does not have */
    GS_ERROR_MEMORY,     /* the allocator refused */
    GS_ERROR_COORDINATE, /* not finite, or beyond GS_MAX_COORDINATE */
    GS_ERROR_MAP_SIZE,
    GS_ERROR_TILE_SIZE,
    GS_ERROR_ORIGIN,
    GS_ERROR_NAME,
    GS_ERROR_LAYER,
    GS_ERROR_OFF_MAP,
    GS_ERROR_OBSTACLE_LIMIT,
    GS_ERROR_SIZE,        /* of a body, a range or a rectangle */
    GS_ERROR_UNSUPPORTED, /* by this processor */
    GS_ERROR_STOPPED,     /* by the caller's meter */
    GS_ERROR_COST,
    GS_ERROR_TEAM
} gs_status;

/* A static English sentence fragment that says what to change. */
GS_API const char *gs_status_text(gs_status status);

/* Where memory comes from. `allocate` returns NULL to refuse, else memory aligned as by malloc.
 * Both may be called from any thread that edits or releases a map. A null gs_allocator pointer, or
 * one with null functions, means malloc and free. */
typedef struct gs_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} gs_allocator;

GS_API void *gs_allocate(const gs_allocator *allocator, size_t size);
/* `size` is what was asked of gs_allocate. Null `memory` is allowed. */
GS_API void gs_release(const gs_allocator *allocator, void *memory, size_t size);

#define GS_FRACTION_BITS 16
#define GS_ONE (1 << GS_FRACTION_BITS) /* steps in one tile, and in one unit of height */
#define GS_MAX_COORDINATE 32767        /* tiles from the origin; units of height from zero */

/* A position or direction in world units. */
typedef struct gs_vec2 {
    double x, y;
} gs_vec2;

/* A snapped position: 1/GS_ONE of a tile from the map's origin. All geometry is exact on these. */
typedef struct gs_point {
    int32_t x, y;
} gs_point;

/* Column and row. */
typedef struct gs_tile {
    int32_t x, y;
} gs_tile;

/* A rectangle of whole tiles. */
typedef struct gs_rect {
    int32_t x, y, width, height;
} gs_rect;

/* Snaps one coordinate: (world - origin) / tile_size in IEEE doubles, to the nearest 1/GS_ONE, ties
 * to even. A height snaps with origin 0 and size 1. */
GS_API gs_status gs_snap(double world, double origin, double tile_size, int32_t *snapped);

#define GS_MAX_NAME 64

/* Whether `name` matches [A-Za-z0-9][A-Za-z0-9._-]{0,63}, as layers and obstacles must. */
GS_API bool gs_name_is_valid(const char *name);

#endif
