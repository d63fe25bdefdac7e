// Art that is packed into an atlas.

#include <algorithm>
#include <numeric>

#include "client/import/sheets/atlas_formats.h"
#include "client/import/sheets/sheet_list.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

void Append(int pose, std::optional<int> ms, Animation& animation) {
  animation.poses.push_back(pose);
  animation.ms.push_back(ms.value_or(kDefaultPoseMs));
}

// A loop is one round. A ping-pong does not show its ends twice.
void PlayAsTagged(const AtlasTag& tag, Animation& animation) {
  animation.loop =
      tag.repeat == 0 || tag.repeat * std::ssize(animation.poses) > kMaxPoses;
  const int passes = !animation.loop ? tag.repeat : tag.pingpong ? 2 : 1;
  for (std::vector<int>* list : {&animation.poses, &animation.ms}) {
    if (tag.reverse) std::ranges::reverse(*list);
    std::vector<int> pass = *list;
    for (int i = 1; i < passes; ++i) {
      if (tag.pingpong) std::ranges::reverse(pass);
      list->insert(list->end(), pass.begin() + (tag.pingpong ? 1 : 0),
                   pass.end());
    }
    if (animation.loop && tag.pingpong && list->size() > 1) list->pop_back();
  }
}

// Each frame's place among the cells, which come in rounds of `round`. Aseprite
// can leave empty frames out, and their numbers then keep the others in place.
// Gaps between whole rounds are of no matter.
std::vector<int> PlacesOf(const std::vector<AtlasFrame>& frames, int round) {
  const int count = static_cast<int>(frames.size());
  std::vector<int> places(count);
  std::iota(places.begin(), places.end(), 0);
  // Each pack of a multipack counts by itself.
  const bool rise =
      std::ranges::adjacent_find(frames, std::greater_equal(),
                                 &AtlasFrame::number) == frames.end();
  if (!frames.front().number || !rise ||
      *frames.back().number - *frames.front().number >= 2 * count)
    return places;
  const int first = *frames.front().number;
  bool is_whole = count % round == 0;
  for (int i = 1; i < count; ++i) {
    is_whole &=
        i % round == 0 || *frames[i].number == *frames[i - 1].number + 1;
  }
  if (is_whole) return places;
  // Numbers may count from 1, or the first frames may be among those left out.
  const int start = (*frames.back().number - first + 1) % round == 0
                        ? first
                        : first - first % round;
  for (int i = 0; i < count; ++i) places[i] = *frames[i].number - start;
  return places;
}

// As "tank_10" comes before "tank_2" once a tool has sorted an index's keys, or
// listed them as it packed them.
bool AreOutOfOrder(std::string_view a, std::string_view b) {
  constexpr std::string_view kDigits = "0123456789";
  const size_t parting = std::ranges::mismatch(a, b).in1 - a.begin();
  const size_t start = a.substr(0, parting).find_last_not_of(kDigits) + 1;
  const auto split = [&](std::string_view name) {
    const size_t end =
        std::min(name.find_first_not_of(kDigits, start), name.size());
    return std::pair(LabelNumber(name.substr(start, end - start)),
                     name.substr(end));
  };
  const auto [number_a, tail_a] = split(a);
  const auto [number_b, tail_b] = split(b);
  // "d7_p0" before "d0_p1" is a second number's turn.
  return number_b && number_a > number_b && (a < b || tail_a == tail_b);
}

class AtlasReader {
 public:
  AtlasReader(SheetList& sheets, ImportLog& log)
      : sheets_(sheets),
        log_(log),
        keys_(log.unit().sheets),
        path_(log.unit().Find(keys_.atlas)) {}

  std::optional<CellTable> Read() {
    std::optional<AtlasIndex> index = LoadAtlasIndex(log_);
    if (!index) return std::nullopt;
    atlas_ = *std::move(index);
    const bool labelled = atlas_.labelled || !keys_.frame_names.empty();
    if (!atlas_.labelled && labelled && !LabelByName()) return std::nullopt;
    if (!atlas_.labelled) TreatCroppedFrames();
    for (AtlasFrame& frame : atlas_.frames) Locate(frame);
    if (!log_.ok()) return std::nullopt;
    table_.pivot_stated = atlas_.pivot_stated;
    table_.scale = atlas_.scale;
    labelled ? ArrangeByLabel() : ArrangeByOrder();
    if (!log_.ok()) return std::nullopt;
    return std::move(table_);
  }

 private:
  // Frames that fill canvases of different sizes were cropped, and only a pivot
  // can say where they stood.
  void TreatCroppedFrames() {
    const Rect first = atlas_.frames.front().cell.canvas;
    bool sizes_differ = false;
    for (const AtlasFrame& frame : atlas_.frames) {
      const SheetCell& cell = frame.cell;
      if (cell.canvas != Rect{0, 0, cell.rect.width, cell.rect.height} ||
          !cell.overlays.empty())
        return;
      sizes_differ |= cell.canvas != first;
    }
    if (!sizes_differ) return;
    for (AtlasFrame& frame : atlas_.frames) AddRoom(frame.cell);
    if (atlas_.pivot_stated || log_.unit().pose.pivot) return;
    log_.Warn(
        "the atlas's frames differ in size and have no pivots, so each is "
        "centred; export them trimmed, and not cropped");
  }

  void RefuseFrame(const AtlasFrame& frame, std::string_view message) {
    log_.Refuse({path_, frame.line,
                 !atlas_.labelled
                     ? fmt::format("frame {}: {}", Quoted(frame.name), message)
                     : std::string(message)});
  }

  // Keeps the frames whose name, or "TAG/NUMBER", fits `frame_names`.
  bool LabelByName() {
    const absl::StatusOr<NamePattern> pattern =
        NamePattern::Parse(keys_.frame_names);
    if (!pattern.ok()) {
      log_.Refuse("frame_names", pattern.status());
      return false;
    }
    std::vector<AtlasFrame> kept;
    for (const std::vector<AtlasFrame>* frames :
         {&atlas_.frames, &atlas_.pieces}) {
      for (const AtlasFrame& frame : *frames)
        KeepIfNamed(*pattern, frame.name, frame, kept);
      if (!kept.empty()) break;
    }
    const bool by_tag = kept.empty();
    for (const AtlasTag& tag : atlas_.tags) {
      for (size_t i = 0; by_tag && i < tag.frames.size(); ++i) {
        if (KeepIfNamed(*pattern, fmt::format("{}/{}", tag.name, i),
                        atlas_.frames[tag.frames[i]], kept)) {
          tag_of_animation_.emplace(kept.back().animation, &tag);
        }
      }
    }
    if (kept.empty()) {
      log_.Refuse(
          "frame_names",
          fmt::format("no frame of {} is named like {}; the first is {}",
                      path_.native(), Quoted(keys_.frame_names),
                      Quoted(atlas_.frames.front().name)));
      return false;
    }
    atlas_.frames = std::move(kept);
    return true;
  }

  bool KeepIfNamed(const NamePattern& pattern, std::string_view name,
                   AtlasFrame frame, std::vector<AtlasFrame>& kept) const {
    std::optional<Labels> labels =
        pattern.Match(name, {{Blank::kDirection, keys_.direction_names},
                             {Blank::kPose, keys_.pose_names},
                             {Blank::kAnimation, keys_.animation_names}});
    if (!labels) return false;
    labels->emplace(Blank::kDirection, "0");
    frame.animation = (*labels)[Blank::kAnimation];
    frame.direction = (*labels)[Blank::kDirection];
    const std::string& pose = (*labels)[Blank::kPose];
    frame.pose =
        IndexIn(keys_.pose_names, pose).value_or(LabelNumber(pose).value_or(0));
    kept.push_back(std::move(frame));
    return true;
  }

  // "07" is the name 7 too.
  static std::optional<int> IndexIn(const std::vector<std::string>& names,
                                    std::string_view label) {
    const auto found =
        std::ranges::find_if(names, [&](const std::string& name) {
          return Lowercase(name) == Lowercase(label) ||
                 (LabelNumber(name) && LabelNumber(name) == LabelNumber(label));
        });
    if (found == names.end()) return std::nullopt;
    return static_cast<int>(found - names.begin());
  }

  void Locate(AtlasFrame& frame) {
    const auto [known, is_new] = sheet_of_image_.emplace(frame.image, 0);
    if (is_new && !log_.full()) {
      const fs::path image = frame.image;
      known->second = sheets_.Open({{Blank::kSheet, image.stem()}}, image);
      if (known->second && *known->second + 1 < std::ssize(sheet_of_image_) &&
          log_.ok()) {
        log_.Refuse("color",
                    "the atlas has several images, so put {sheet} in "
                    "the layers' paths");
      }
    }
    frame.cell.sheet = known->second;
    if (!frame.cell.sheet || log_.full()) return;
    CheckBounds(frame, StoredRect(frame.cell));
    for (const SheetCell& overlay : frame.cell.overlays)
      CheckBounds(frame, StoredRect(overlay));
  }

  void CheckBounds(const AtlasFrame& frame, const Rect& stored) {
    const Sheet& sheet = sheets_.sheets()[*frame.cell.sheet];
    if (stored.x + stored.width <= sheet.size.x &&
        stored.y + stored.height <= sheet.size.y) {
      return;
    }
    RefuseFrame(frame, fmt::format("{} x {} at ({}, {}) reaches outside {}, "
                                   "which is {} x {}",
                                   stored.width, stored.height, stored.x,
                                   stored.y, sheet.layers.at("color").native(),
                                   sheet.size.x, sheet.size.y));
  }

  // The frames are a grid's cells, in reading order.
  void ArrangeByOrder() {
    const int directions = log_.unit().directions.count.value_or(0);
    const std::vector<int> places =
        PlacesOf(atlas_.frames, std::max(directions, 1));
    int count = places.back() + 1;
    const bool has_gaps = count > std::ssize(places);
    while (has_gaps && count % directions != 0) ++count;
    if (directions == 0 || count % directions != 0) {
      log_.Refuse(directions == 0 ? "atlas" : "directions",
                  fmt::format("{} has {} frames; give `directions` that divide "
                              "them, or pick the frames with `frame_names`",
                              path_.native(), count));
      return;
    }
    WarnOfDisorder();
    if (has_gaps) {
      log_.Warn(
          fmt::format("the frames' numbers leave {} of {} cells empty; export "
                      "empty frames too if that is wrong",
                      count - places.size(), count));
    }
    std::vector<SheetCell> cells(count);
    for (size_t i = 0; i < places.size(); ++i)
      cells[places[i]] = atlas_.frames[i].cell;
    const int poses = count / directions;
    const bool poses_first =
        keys_.layout == Layout::kRows || keys_.layout == Layout::kWrapPoses;
    table_.poses = DealCells(cells, directions, poses, poses_first);
    for (const AtlasTag& tag : atlas_.tags) {
      Animation animation{.name = tag.name};
      for (const int frame : tag.frames) {
        const int pose =
            poses_first ? places[frame] % poses : places[frame] / directions;
        if (directions > 1 && std::ranges::count(animation.poses, pose)) {
          continue;
        }
        Append(pose, atlas_.frames[frame].ms, animation);
      }
      PlayAsTagged(tag, animation);
      table_.animations.push_back(std::move(animation));
    }
  }

  void WarnOfDisorder() {
    const auto pair = std::ranges::adjacent_find(atlas_.frames, AreOutOfOrder,
                                                 &AtlasFrame::name);
    if (pair == atlas_.frames.end()) return;
    log_.Warn(fmt::format(
        "frames are taken in the atlas's order, which has {} before {}; "
        "`frame_names` takes them by the numbers in their names",
        Quoted(pair[0].name), Quoted(pair[1].name)));
  }

  // Each frame's direction as an index, and how many there are.
  std::pair<std::vector<int>, int> NumberDirections() {
    const bool named = !keys_.direction_names.empty();
    std::vector<int> indices;
    for (const AtlasFrame& frame : atlas_.frames) {
      const std::optional<int> index =
          named ? IndexIn(keys_.direction_names, frame.direction)
                : LabelNumber(frame.direction);
      indices.push_back(index.value_or(0));
      if (index && *index <= kMaxDirections) continue;
      RefuseFrame(frame, fmt::format("the direction {} is neither a number "
                                     "from 0 nor one of `direction_names`",
                                     Quoted(frame.direction)));
    }
    if (!named && std::ranges::min(indices) == 1) {
      for (int& index : indices) --index;
    }
    const int used = std::ranges::max(indices) + 1;
    const int count = log_.unit().directions.count.value_or(used);
    const size_t distinct = std::set(indices.begin(), indices.end()).size();
    if (log_.ok() && (used > count || static_cast<int>(distinct) < count)) {
      log_.Refuse(
          "directions",
          fmt::format("{} has {} directions, numbered up to {}, and not "
                      "{}; `direction_names` can list them",
                      path_.native(), distinct, used - 1, count));
    }
    return {indices, count};
  }

  // "WALK" is the "walk" of an earlier frame.
  void UnifyAnimationNames() {
    std::map<std::string, std::string> spellings;
    for (AtlasFrame& frame : atlas_.frames) {
      frame.animation =
          spellings.emplace(Lowercase(frame.animation), frame.animation)
              .first->second;
    }
  }

  // Poses may be numbered through the atlas, or anew in each animation.
  void ArrangeByLabel() {
    const auto [directions, direction_count] = NumberDirections();
    if (!log_.ok()) return;
    UnifyAnimationNames();
    std::set<std::pair<int, int>> places;
    std::map<std::string, int> animation_ranks;
    for (size_t i = 0; i < directions.size(); ++i) {
      places.emplace(atlas_.frames[i].pose, directions[i]);
      animation_ranks.emplace(atlas_.frames[i].animation,
                              animation_ranks.size());
    }
    const bool anew = places.size() < directions.size();
    // By animation and pose number: the frames.
    std::map<std::pair<int, int>, std::vector<int>> poses;
    for (int i = 0; i < std::ssize(directions); ++i) {
      const AtlasFrame& frame = atlas_.frames[i];
      poses[{anew ? animation_ranks[frame.animation] : 0, frame.pose}]
          .push_back(i);
    }
    for (const auto& [key, frames] : poses) {
      if (std::ssize(table_.poses) > kMaxPoses) break;
      AddPose(frames, directions, direction_count);
      if (!anew) table_.pose_numbers.push_back(key.second);
    }
    for (Animation& animation : table_.animations) {
      const auto tag = tag_of_animation_.find(animation.name);
      if (tag != tag_of_animation_.end()) PlayAsTagged(*tag->second, animation);
    }
  }

  void AddPose(const std::vector<int>& frames,
               const std::vector<int>& directions, int direction_count) {
    const int pose = static_cast<int>(table_.poses.size());
    std::vector<SheetCell>& cells = table_.poses.emplace_back(direction_count);
    const AtlasFrame* named = nullptr;
    for (const int index : frames) {
      const AtlasFrame& frame = atlas_.frames[index];
      if (std::exchange(cells[directions[index]], frame.cell).sheet) {
        RefuseFrame(frame, fmt::format("pose {} has direction {} twice",
                                       frame.pose, Quoted(frame.direction)));
      }
      if (!named && !frame.animation.empty()) named = &frame;
    }
    if (std::ssize(frames) < direction_count) {
      log_.Warn(fmt::format(
          "the atlas has {} of the {} directions of pose {}{}", frames.size(),
          direction_count, atlas_.frames[frames.front()].pose,
          named ? " in " + Quoted(named->animation) : ""));
    }
    if (!named) return;
    auto animation = std::ranges::find(table_.animations, named->animation,
                                       &Animation::name);
    if (animation == table_.animations.end()) {
      animation = table_.animations.insert(animation, {named->animation});
    }
    Append(pose, named->ms, *animation);
  }

  SheetList& sheets_;
  ImportLog& log_;
  const SheetKeys& keys_;
  const fs::path path_;
  AtlasIndex atlas_;
  std::map<std::string, std::optional<int>> sheet_of_image_;
  std::map<std::string, const AtlasTag*> tag_of_animation_;
  CellTable table_;
};

}  // namespace

std::optional<CellTable> ReadAtlas(SheetList& sheets, ImportLog& log) {
  return AtlasReader(sheets, log).Read();
}

}  // namespace eyebake
