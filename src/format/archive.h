/* A zip in memory. Nothing here touches a file, whatever the names in it say. */
#ifndef FORMAT_ARCHIVE_H
#define FORMAT_ARCHIVE_H

#include "format/importer.h"

#define ARCHIVE_LONGEST_PATH 1024

typedef struct archive archive;

bool looks_like_zip(span source);

/* Opens the importer's source, which must outlive the archive. Close it even if this fails. */
bool archive_open(importer *in, archive **opened);
void archive_close(archive *a);

/* Its files, without folders and hidden files, in alphabetical order. A path is UTF-8 with '/'. */
size_t archive_file_count(const archive *a);
const char *archive_path(const archive *a, size_t file);

/* Finds `path` from `folder`, which is "" at the top. As on Windows and macOS, letter case and the
 * way that accents are encoded matter only between files that differ in nothing else. */
bool archive_find(importer *in, const archive *a, const char *folder, const char *path,
                  size_t *file);

/* Puts the file's content, with a NUL after it, in place of what `out` held. */
bool archive_read(importer *in, archive *a, size_t file, buffer *out);

#endif
