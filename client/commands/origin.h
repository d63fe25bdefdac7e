// Says what a batch is made from.

#ifndef EYEBAKE_CLIENT_COMMANDS_ORIGIN_H_
#define EYEBAKE_CLIENT_COMMANDS_ORIGIN_H_

#include <filesystem>
#include <vector>

#include "client/plan/packed_roster.h"
#include "proto/forward.h"

namespace eyebake {

// The roster's own file, and all its units' art.
std::vector<std::filesystem::path> InputFiles(const Roster& roster);

// `whole` says that every unit of `roster` is wanted.
v1::Origin DescribeOrigin(const Roster& roster, const PackedRoster& packed,
                          bool whole);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_COMMANDS_ORIGIN_H_
