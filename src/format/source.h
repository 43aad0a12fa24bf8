/* From the bytes of a file to what a reader takes. Each step replaces the importer's source. */
#ifndef FORMAT_SOURCE_H
#define FORMAT_SOURCE_H

#include "format/json_source.h"

/* What the source points into, once it is no longer the caller's bytes. Start from {0}. */
typedef struct source_storage {
    buffer file, gunzipped, decoded, directory;
    struct archive *archive;
    json_source json;
    struct tree_block *tree; /* see tiled/tmx.h */
} source_storage;

/* Takes the map out of a gzip file or a zip. */
bool source_unpack(importer *in, source_storage *kept);
/* Makes a complaint about a file that came out of a zip say which file that is. */
void source_name_in_refusal(const importer *in);
bool source_decode(importer *in, source_storage *kept);
void source_free(const importer *in, source_storage *kept);

bool looks_like_json(span text);

/* A JSON or Tiled XML file that a map refers to. It points into itself, so it cannot be moved. */
typedef struct linked_file {
    importer in; /* reads the file as its parent reads the map, with a problem of its own */
    problem problem;
    source_storage kept;
    buffer path;  /* the same, however the file was named */
    size_t entry; /* in a zip */
} linked_file;

/* Finds `path`, relative to the parent's directory. Close the file even if this fails; its problem
 * then says why. */
bool linked_file_find(linked_file *file, const importer *parent, const char *path);
/* Reads and parses a file that was found. */
bool linked_file_read(linked_file *file);
/* Whether the file's problem, such as a lack of memory, must end the whole import. If so, it
 * becomes the parent's. */
bool linked_file_ends_import(const linked_file *file, importer *parent);
void linked_file_close(linked_file *file);

#endif
