/* The file beside a map in the maps folder that holds its upload options, one to a line:
 *
 *     # Comments have lines of their own.
 *     solid_layers = Walls, Water:ground
 */
#ifndef DAEMON_OPTIONS_FILE_H
#define DAEMON_OPTIONS_FILE_H

#include "api/parts/upload_options.h"

#define OPTIONS_ENDING ".options"

/* Start from {0}. */
typedef struct options_file {
    upload_options options;
    buffer text; /* which the options point into */
} options_file;

/* Free the file even if this fails. */
bool options_file_read(options_file *file, const char *path, problem *p);
void options_file_free(options_file *file);

#endif
