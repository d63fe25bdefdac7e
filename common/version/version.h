#ifndef EYEBAKE_COMMON_VERSION_VERSION_H_
#define EYEBAKE_COMMON_VERSION_VERSION_H_

#include <string>
#include <string_view>

namespace eyebake {

// The release, such as "0.1.0".
std::string_view ReleaseVersion();

// A hash of all that decides a stage's bytes: its files and those that it
// links, the compiler and its flags, and the libraries. `stage` is "import" or
// a kind of job; any other has an empty version.
std::string_view StageVersion(std::string_view stage);

// A hash of the jobs' versions. A worker must have the server's.
std::string_view EngineVersion();

// What --version prints.
std::string VersionLine(std::string_view program);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_VERSION_VERSION_H_
