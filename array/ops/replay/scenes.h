// A scene is a stretch of a tape with many small operations, for which the host's work would count.
// It is rehearsed once for each kind of inputs, and from then on runs as one plan.
#ifndef LANEWISE_ARRAY_OPS_REPLAY_SCENES_H
#define LANEWISE_ARRAY_OPS_REPLAY_SCENES_H

#include "array/ops/replay/items.h"

// Finds the scenes of a tape that has ended, and rehearses them for inputs that lie in plain
// buffers.
lw_status prepare_scenes(lw_recording *r);

// As play_item for each of its items.
lw_status play_scene(const replay *now, scene *played);

#endif
