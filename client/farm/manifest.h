// The list of a batch's files.

#ifndef EYEBAKE_CLIENT_FARM_MANIFEST_H_
#define EYEBAKE_CLIENT_FARM_MANIFEST_H_

#include <string>
#include <vector>

#include "common/digest.h"

namespace eyebake {

struct Manifest {
  // OUT/folder/name, which is known to stay inside OUT.
  struct File {
    std::string folder;
    std::string name;
    BlobRef blob;
    // It was made without the result of a job that failed.
    bool partial = false;
  };

  // A folder's files come together, in the order of their jobs.
  std::vector<File> files;
  // A serialised v1::Origin; empty if the batch's client gave none.
  std::string origin;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FARM_MANIFEST_H_
