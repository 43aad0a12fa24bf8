/* The options that change a map once it is read, whatever its format. */
#ifndef FORMAT_RESHAPE_H
#define FORMAT_RESHAPE_H

#include "format/importer.h"

/* Applies max_step, flip_y and subdivide. The tile size is left as the file's. */
bool reshape(importer *in);

#endif
