// Keeps what earlier bakes put into the game's files.

#include <algorithm>
#include <map>

#include "absl/strings/str_split.h"
#include "client/fetch/delivery.h"
#include "common/status.h"
#include "common/wire/ports.h"
#include "formats/anim.h"
#include "formats/lit.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

// The unit behind each image.
using Images = std::map<int, std::string>;

absl::StatusOr<std::string> CopyEntries(const Images& images,
                                        std::string_view from,
                                        std::string_view into) {
  ASSIGN_OR_RETURN(const AnimFile source, ParseAnim(from));
  ASSIGN_OR_RETURN(AnimFile target, ParseAnim(into));
  for (const auto& [image, unit] : images) {
    const std::optional<int> entry = source.EntryOf(image);
    if (!entry || entry != target.EntryOf(image) ||
        source.layers != target.layers) {
      return InvalidArgument("the game's file has changed");
    }
    target.entries[*entry] = source.entries[*entry];
  }
  return WriteAnim(target);
}

absl::StatusOr<std::string> CopyLights(const Images& images,
                                       std::string_view from,
                                       std::string_view into) {
  ASSIGN_OR_RETURN(const Lights source, ParseLit(from));
  ASSIGN_OR_RETURN(Lights target, ParseLit(into));
  for (const auto& [image, unit] : images) {
    if (image >= 0 && image < std::min(std::ssize(source), std::ssize(target)))
      target[image] = source[image];
  }
  return WriteLit(target);
}

absl::Status KeepEarlierImages(Delivery& delivery, const std::string& file,
                               const v1::Origin& origin, const OutFolder& out,
                               Drafts& drafts) {
  const Record& before = delivery.update.before;
  Images& images = delivery.update.after.files.at(file).images;
  if (images.empty() || !before.files.contains(file)) return absl::OkStatus();
  Images earlier;
  for (const auto& [image, unit] : before.files.at(file).images) {
    if (images.contains(image) || origin.sources().contains(unit)) continue;
    ASSIGN_OR_RETURN(const Record record, out.Read(unit));
    if (!record.retired) earlier[image] = unit;
  }
  if (earlier.empty() || !out.IsIntact(before, file)) return absl::OkStatus();

  ASSIGN_OR_RETURN(const std::string old_bytes,
                   ReadFile(out.PathOf(before, file)));
  ASSIGN_OR_RETURN(const std::string new_bytes, delivery.Read(file, out));
  const absl::StatusOr<std::string> merged =
      (file.ends_with(".anim") ? CopyEntries : CopyLights)(earlier, old_bytes,
                                                           new_bytes);
  if (!merged.ok()) {
    for (const auto& [image, unit] : earlier) {
      delivery.warnings.push_back(
          fmt::format("{} no longer holds {}, since {}; bake that unit again",
                      file, unit, Message(merged.status())));
    }
    return absl::OkStatus();
  }
  images.merge(earlier);
  return delivery.Replace(file, *merged, out, drafts);
}

// They come as files, but are only to be printed.
absl::Status TakeWarnings(Delivery& delivery, const std::string& file,
                          const OutFolder& out) {
  ASSIGN_OR_RETURN(const std::string text, delivery.Read(file, out));
  const std::string subject =
      file.substr(0, file.size() - port::kWarningsSuffix.size());
  for (const absl::string_view line :
       absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    delivery.warnings.push_back(subject + ": " + std::string(line));
  }
  delivery.update.after.files.erase(file);
  delivery.update.drafts.erase(file);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> MergeGame(Delivery& delivery, const v1::Origin& origin,
                               const OutFolder& out, Drafts& drafts) {
  Update& update = delivery.update;
  if (std::ranges::any_of(delivery.partial_files, [&](const std::string& file) {
        return update.drafts.contains(file) &&
               out.IsIntact(update.before, file);
      })) {
    return false;
  }
  for (const v1::Origin::Image& image : origin.images()) {
    const auto entry = update.after.files.find(image.file());
    if (entry != update.after.files.end())
      entry->second.images[image.id()] = image.unit();
  }
  for (const auto& [file, entry] : std::map(update.after.files)) {
    RETURN_IF_ERROR(
        file.ends_with(port::kWarningsSuffix)
            ? TakeWarnings(delivery, file, out)
            : KeepEarlierImages(delivery, file, origin, out, drafts));
  }
  update.after.files.insert(update.before.files.begin(),
                            update.before.files.end());
  return true;
}

}  // namespace eyebake
