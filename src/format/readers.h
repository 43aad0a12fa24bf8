/* The formats. Each read_ function describes the importer's source as a map, or fails. Each
 * looks_like_ function judges cheaply, for detection, and leaves complaints to the reader. */
#ifndef FORMAT_READERS_H
#define FORMAT_READERS_H

#include "format/importer.h"

/* The newest version of the JSON document. It adds costs and gates to the first, which export
 * writes for a map that has neither, so that every release can read it. */
#define DOCUMENT_VERSION 2
#define FIRST_DOCUMENT_VERSION 1

bool read_document(importer *in);

bool read_text_grid(importer *in);

bool looks_like_movingai(span text);
bool read_movingai(importer *in);

bool looks_like_numbers(span text);
bool read_numbers(importer *in);

bool looks_like_tiled(const cJSON *root);
bool read_tiled(importer *in);

bool looks_like_ldtk(const cJSON *root);
bool read_ldtk(importer *in);

bool looks_like_png(span source);
bool read_png(importer *in);

bool looks_like_netpbm(span source);
bool read_netpbm(importer *in);

#endif
