// Replaces one part of OUT as a whole.

#ifndef EYEBAKE_CLIENT_OUT_UPDATE_H_
#define EYEBAKE_CLIENT_OUT_UPDATE_H_

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "client/out/out_folder.h"

namespace eyebake {

struct Update {
  // As it was read, and as it is to be. Files that only the first has are
  // removed.
  Record before;
  Record after;
  // For each file of `after` that is to change, where its new bytes are.
  std::map<std::string, std::filesystem::path> drafts;
  // The file that tells a reader of the others, if one does. It is away while
  // they change.
  std::string index;
};

struct UpdateResult {
  bool applied = false;
  // One for each file that was left alone. Any that was in the way of a new one
  // has kept the whole update from being applied.
  std::vector<std::string> objections;
};

// Changes nothing until all of it has been written and checked. If it is killed
// then, the record still claims both the old files and the new.
absl::StatusOr<UpdateResult> Apply(const Update& update, const OutFolder& out);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_OUT_UPDATE_H_
