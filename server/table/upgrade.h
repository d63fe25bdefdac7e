// Migrates the nodes that job tables up to format 2 stored. A batch that has
// ended keeps its nodes, and so its results, until it has to run again.

#ifndef EYEBAKE_SERVER_TABLE_UPGRADE_H_
#define EYEBAKE_SERVER_TABLE_UPGRADE_H_

#include <vector>

#include "proto/forward.h"

namespace eyebake {

// The same batch in today's jobs: each that baked a pose becomes one for each
// stage. Today's nodes stay as they are.
std::vector<v1::Node> UpgradeNodes(std::vector<v1::Node> nodes);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_UPGRADE_H_
