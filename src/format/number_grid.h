/* Grids of numbers, for the JSON document, whose rows may be such. */
#ifndef FORMAT_NUMBER_GRID_H
#define FORMAT_NUMBER_GRID_H

#include "format/importer.h"

/* Whether `line` is two or more numbers with separators between them. */
bool is_number_row(span line);

/* Reads a JSON array whose items are each an array of numbers or a string of separated numbers. */
bool read_number_rows(importer *in, const cJSON *rows);

#endif
