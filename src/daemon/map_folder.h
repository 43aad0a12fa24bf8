#ifndef DAEMON_MAP_FOLDER_H
#define DAEMON_MAP_FOLDER_H

#include "api/exchange.h"

/* Offers each file of `folder` to the store under its base name. A file that is no map is logged
 * and passed over; only a folder that cannot be listed is a failure. */
bool map_folder_load(service *s, const char *folder, problem *p);

#endif
