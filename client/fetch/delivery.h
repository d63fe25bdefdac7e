// One folder of a batch, on its way into OUT.

#ifndef EYEBAKE_CLIENT_FETCH_DELIVERY_H_
#define EYEBAKE_CLIENT_FETCH_DELIVERY_H_

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "client/out/update.h"
#include "proto/forward.h"

namespace eyebake {

struct Delivery {
  const std::string& part() const { return update.after.part; }
  // Where one of its files is now.
  std::filesystem::path PathOf(const std::string& file,
                               const OutFolder& out) const;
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
  // As FetchRequest has it.
  bool is_preview = false;
};

inline constexpr char kUnitJson[] = "unit.json";
inline constexpr char kArtSheet[] = "report/art.png";

// Decides which of the unit's earlier files stay beside the new ones: those of
// other outputs, made from the same `source`, which unit.json goes on listing.
// False if the delivery has failed where the folder holds a better result.
absl::StatusOr<bool> MergeUnit(Delivery& delivery, std::string_view source,
                               const OutFolder& out, Drafts& drafts);

// Gives a merged unit that has the `report` output the scripts that the report
// reads in place of its model and its depth sheets. Returns how many they are.
absl::StatusOr<int> AddScriptCopies(Delivery& delivery, const OutFolder& out,
                                    Drafts& drafts);

// Whether a report has anything to show of the unit with this unit.json.
bool IsReportable(const std::string& unit_json);

// A file that holds many images gets back those that other units, which the
// batch does not have, rewrote before. False if the delivery has failed where
// the folder holds a result.
absl::StatusOr<bool> MergeGame(Delivery& delivery, const v1::Origin& origin,
                               const OutFolder& out, Drafts& drafts);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_DELIVERY_H_
