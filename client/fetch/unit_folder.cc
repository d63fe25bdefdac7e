// Keeps a unit's folder true to its unit.json from one bake to the next.

#include <fmt/format.h>

#include <algorithm>

#include "client/fetch/delivery.h"
#include "common/digest.h"
#include "common/json/json.h"
#include "common/outputs.h"
#include "common/status.h"

namespace eyebake {
namespace {

Json Parse(const std::string& text) { return ParseJson(text).value_or(Json()); }

// The name in --outputs that brings a file. The colour sheet comes with either
// of two, and so counts by itself.
std::string OutputOf(const std::string& file) {
  if (file == "eye/color.png") return "color";
  const size_t slash = file.find('/');
  return slash != std::string::npos ? file.substr(0, slash)
                                    : file.substr(file.rfind('.') + 1);
}

std::set<int> PosesThatAre(const char* status, const Json& unit) {
  std::set<int> poses;
  int index = 0;
  for (const Json& pose : Member(unit, "poses")) {
    if (Member(pose, "status") == status) poses.insert(index);
    ++index;
  }
  return poses;
}

bool LosesAPose(const Json& earlier, const Json& unit) {
  const std::set<int> done = PosesThatAre("done", earlier);
  return !unit.is_object() ||
         std::ranges::any_of(PosesThatAre("failed", unit),
                             [&](int pose) { return done.contains(pose); });
}

// The client knows the art and the keys. What the farm made of them shows other
// units' influence, failed poses, and most changes of the engine.
std::string FullSource(std::string_view source, const Json& unit) {
  if (source.empty()) return "";
  const Json outcome = {Member(unit, "tilt"), Member(unit, "calibration"),
                        Member(unit, "ground"), PosesThatAre("failed", unit)};
  return Digest::Of(std::string(source) + outcome.dump()).hex();
}

// Returns the outputs whose earlier files are all there, and still current.
std::set<std::string> KeepEarlierFiles(Delivery& delivery,
                                       const std::string& source,
                                       const OutFolder& out) {
  Update& update = delivery.update;
  std::set<std::string> remade;
  for (auto& [file, entry] : update.after.files) {
    entry.source = source;
    remade.insert(OutputOf(file));
  }
  std::set<std::string> current;
  std::set<std::string> doubtful;
  std::set<std::string> outdated;
  for (const auto& [file, entry] : update.before.files) {
    const std::string output = OutputOf(file);
    if (remade.contains(output)) continue;
    const bool known = !source.empty() && !entry.source.empty();
    if (std::error_code ignored;
        !exists(out.PathOf(update.before, file), ignored)) {
      doubtful.insert(output);
    } else if (!entry.pending_digest.empty() ||
               (known && entry.source != source && !delivery.is_preview)) {
      doubtful.insert(output);
      outdated.insert(output == "color" ? "eye" : output);
    } else {
      (known ? current : doubtful).insert(output);
      update.after.files[file] = entry;
    }
  }
  if (!outdated.empty()) {
    delivery.notes.push_back(
        fmt::format("its {} files were of an older bake, and are removed; add "
                    "that to --outputs to have them again",
                    fmt::join(outdated, ",")));
  }
  for (const std::string& output : doubtful) current.erase(output);
  return current;
}

// Has `unit` go on describing the outputs that are `kept`.
Json WithEarlierOutputs(Json unit, const Json& earlier,
                        const std::set<std::string>& kept) {
  const auto carry = [&](std::string_view key) {
    if (const Json& value = Member(earlier, key); !value.is_null())
      unit[std::string(key)] = value;
  };
  const bool keeps_frames = kept.contains("color") || kept.contains("atlas");
  // A bake without frames knows nothing of `unseen`.
  if (keeps_frames && !unit.contains("eye")) {
    carry("eye");
    carry("poses");
    if (Member(unit, "eye").is_object()) unit["eye"]["layers"] = Json::array();
  }
  if (Json& eye = unit["eye"]; !eye.is_object()) {
    unit.erase("eye");
  } else if (Member(eye, "frame") == Member(Member(earlier, "eye"), "frame")) {
    const bool has_color =
        kept.contains("color") || !Member(eye, "layers").empty();
    if (has_color && kept.contains("eye")) {
      eye["layers"] = Member(Member(earlier, "eye"), "layers");
    } else if (kept.contains("color")) {
      eye["layers"] = {"color"};
    }
  }
  for (const Output& output : kOutputs) {
    if (kept.contains(std::string(output.name))) carry(output.json_key);
  }
  return unit;
}

}  // namespace

absl::StatusOr<bool> MergeUnit(Delivery& delivery, std::string_view source,
                               const OutFolder& out, Drafts& drafts) {
  Update& update = delivery.update;
  update.index = kUnitJson;
  Json unit;
  if (update.after.files.contains(kUnitJson)) {
    ASSIGN_OR_RETURN(const std::string text, delivery.Read(kUnitJson, out));
    if (unit = Parse(text); !unit.is_object()) {
      return Internal("the farm sent a unit.json for {} that is not JSON",
                      delivery.part());
    }
  }
  const bool intact = out.IsIntact(update.before, kUnitJson);
  const std::string earlier_text =
      intact ? ReadFile(out.PathOf(update.before, kUnitJson)).value_or("") : "";
  const Json earlier = Parse(earlier_text);
  update.after.partial = !unit.is_object() || !delivery.partial_files.empty();
  if (update.after.partial && update.before.files.contains(kUnitJson)) {
    const bool was_partial =
        update.before.partial || !PosesThatAre("failed", earlier).empty();
    std::error_code ignored;
    if (exists(out.PathOf(update.before, kUnitJson), ignored) &&
        (!was_partial || LosesAPose(earlier, unit)))
      return false;
  }
  // What the preview does not make may fail as it did before.
  update.after.partial |= delivery.is_preview && update.before.partial;

  for (const Json& warning : Member(unit, "warnings")) {
    if (warning.is_string()) delivery.warnings.push_back(warning);
  }
  const std::set<std::string> kept =
      KeepEarlierFiles(delivery, FullSource(source, unit), out);
  if (!unit.is_object()) return true;
  const Json merged = WithEarlierOutputs(unit, earlier, kept);
  if (merged == unit) return true;
  // Unlike an ordered_json, this takes no heed of the keys' order.
  const bool unchanged = nlohmann::json(merged) == nlohmann::json(earlier);
  RETURN_IF_ERROR(delivery.Replace(
      kUnitJson, unchanged ? earlier_text : JsonText(merged, 2) + "\n", out,
      drafts));
  return true;
}

bool IsReportable(const std::string& unit_json) {
  const Json unit = Parse(unit_json);
  return unit.contains("art") || !Member(Member(unit, "eye"), "layers").empty();
}

}  // namespace eyebake
