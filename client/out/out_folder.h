// OUT, for one command at a time.

#ifndef EYEBAKE_CLIENT_OUT_OUT_FOLDER_H_
#define EYEBAKE_CLIENT_OUT_OUT_FOLDER_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/out/drafts.h"
#include "client/out/inputs.h"
#include "client/out/record.h"

namespace eyebake {

struct OutOptions {
  std::filesystem::path root;
  // Replace files that eyebake did not write, or that were edited since.
  bool force = false;
  Inputs inputs;
};

class OutFolder {
 public:
  // Makes the folder. One that cannot be written should show before the work.
  static absl::Status CheckWritable(const std::filesystem::path& root);
  // Waits until no other command has it open.
  static absl::StatusOr<OutFolder> Open(OutOptions options);

  // These outlive the lock, so that a long job can make its files without it.
  absl::StatusOr<Drafts> NewDrafts() const { return Drafts::Create(root()); }

  const std::filesystem::path& root() const { return options_.root; }
  std::filesystem::path PathOf(const Record& record,
                               const std::string& file) const;
  std::filesystem::path RecordPath(const std::string& part) const;

  absl::StatusOr<Record> Read(const std::string& part) const;
  absl::Status Write(const Record& record) const;
  // Of every part that has a record, in order.
  std::vector<std::string> Parts() const;

  // Whether the file is as the record says that eyebake left it.
  bool IsIntact(const Record& record, const std::string& file) const;
  // Why the file may be neither replaced nor removed, with its path.
  std::optional<std::string> Objection(const Record& record,
                                       const std::string& file) const;

 private:
  OutFolder(OutOptions options, UniqueFd lock)
      : options_(std::move(options)), lock_(std::move(lock)) {}

  OutOptions options_;
  UniqueFd lock_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_OUT_OUT_FOLDER_H_
