/* All of libgridsweep. */
#ifndef GRIDSWEEP_GRIDSWEEP_H
#define GRIDSWEEP_GRIDSWEEP_H

#include "base.h"
#include "body.h"
#include "costs.h"
#include "crowd.h"
#include "edit.h"
#include "flow.h"
#include "goal.h"
#include "ground.h"
#include "intersect.h"
#include "map.h"
#include "meter.h"
#include "move.h"
#include "near.h"
#include "path.h"
#include "rays.h"
#include "sharing.h"
#include "sight.h"
#include "sweep.h"
#include "targets.h"
#include "teams.h"

#endif
