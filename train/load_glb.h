// Reads a model to train on.

#ifndef EYEBAKE_TRAIN_LOAD_GLB_H_
#define EYEBAKE_TRAIN_LOAD_GLB_H_

#include <string>

#include "absl/status/statusor.h"
#include "train/soup.h"

namespace eyebake {

// At some moment of one of its clips, if it has any; with z up, and glTF's +z
// as +y. The file is trusted.
absl::StatusOr<Soup> LoadGlb(const std::string& path, Random& chance);

}  // namespace eyebake

#endif  // EYEBAKE_TRAIN_LOAD_GLB_H_
