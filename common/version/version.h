#ifndef EYEBAKE_COMMON_VERSION_VERSION_H_
#define EYEBAKE_COMMON_VERSION_VERSION_H_

#include <string>
#include <string_view>

namespace eyebake {

// The release, such as "0.1.0".
std::string_view ReleaseVersion();

// A hash of the source that decides what a job yields. It is part of every
// job's key, and a worker must have the server's.
std::string_view EngineVersion();

// A hash of the source that decides how art is read.
std::string_view ImporterVersion();

// What --version prints.
std::string VersionLine(std::string_view program);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_VERSION_VERSION_H_
