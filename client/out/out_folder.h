// OUT, for one command at a time.

#ifndef EYEBAKE_CLIENT_OUT_OUT_FOLDER_H_
#define EYEBAKE_CLIENT_OUT_OUT_FOLDER_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "client/out/record.h"
#include "common/files.h"

namespace eyebake {

// A hash that is the same for every path to one file, through any links.
uint64_t PathKey(const std::filesystem::path& path);

// Files that are being made, and are not yet in their places, lie in a
// folder of their own within OUT, which goes with this object. That of a
// process that was killed goes when the next is made.
class Drafts {
 public:
  static absl::StatusOr<Drafts> Create(const std::filesystem::path& out);

  Drafts(Drafts&&) = default;
  ~Drafts();

  std::filesystem::path NewPath();
  absl::StatusOr<std::filesystem::path> Write(std::string_view bytes);

 private:
  Drafts(std::filesystem::path folder, UniqueFd lock)
      : folder_(std::move(folder)), lock_(std::move(lock)) {}

  std::filesystem::path folder_;
  UniqueFd lock_;
  int count_ = 0;
};

// A failure to write in OUT as InvalidArgument: it is no fault of the farm's.
absl::Status BlameOut(const absl::Status& status);

struct OutOptions {
  std::filesystem::path root;
  // Replace files that eyebake did not write, or that were edited since.
  bool force = false;
  // The PathKeys of the files that a command reads, which it must never
  // replace.
  std::set<uint64_t> inputs;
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
