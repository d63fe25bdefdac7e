// The files that a command reads, which it must never replace.

#ifndef EYEBAKE_CLIENT_OUT_INPUTS_H_
#define EYEBAKE_CLIENT_OUT_INPUTS_H_

#include <cstdint>
#include <filesystem>
#include <set>

namespace eyebake {

// A hash that is the same for every path to one file, through any links.
uint64_t PathKey(const std::filesystem::path& path);

// Their PathKeys.
using Inputs = std::set<uint64_t>;

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_OUT_INPUTS_H_
