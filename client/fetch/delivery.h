// One folder of a batch, on its way into OUT.

#ifndef EYEBAKE_CLIENT_FETCH_DELIVERY_H_
#define EYEBAKE_CLIENT_FETCH_DELIVERY_H_

#include <set>
#include <string>
#include <vector>

#include "client/out/update.h"

namespace eyebake {

struct Delivery {
  const std::string& part() const { return update.after.part; }
  // One of its files, as the farm made it.
  absl::StatusOr<std::string> Read(const std::string& file,
                                   const OutFolder& out) const;
  // Has the file get these bytes instead.
  absl::Status Replace(const std::string& file, std::string_view bytes,
                       const OutFolder& out, Drafts& drafts);

  // At first `after` has just the batch's files.
  Update update;
  // Those of them that were made without the result of a job that failed.
  std::set<std::string> partial_files;
  std::vector<std::string> warnings;
  // What it does to OUT that a person may not expect.
  std::vector<std::string> notes;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_DELIVERY_H_
