// A relief as a model.

#ifndef EYEBAKE_WORKER_BAKE_RELIEF_SHELL_H_
#define EYEBAKE_WORKER_BAKE_RELIEF_SHELL_H_

#include "worker/bake/model.h"
#include "worker/bake/relief/relief.h"

namespace eyebake {

// The solid between the relief's front and back, turned so that the side which
// the art shows faces forward, +y. The far side takes the same colours.
Model MakeShell(Relief relief, float voxel);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_RELIEF_SHELL_H_
