#include "client/import/starcraft/iscript.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr std::array<std::string_view, 28> kAnimationNames = {
    "Init",          "Death",         "GndAttkInit",   "AirAttkInit",
    "Unused1",       "GndAttkRpt",    "AirAttkRpt",    "CastSpell",
    "GndAttkToIdle", "AirAttkToIdle", "Unused2",       "Walking",
    "WalkingToIdle", "SpecialState1", "SpecialState2", "AlmostBuilt",
    "Built",         "Landing",       "LiftOff",       "IsWorking",
    "WorkingToIdle", "WarpIn",        "Unused3",       "StarEditInit",
    "Disable",       "Burrow",        "UnBurrow",      "Enable"};

enum Opcode : uint8_t {
  kPlayFrame = 0x00,
  // It adds the map's tileset, which is taken to be the first.
  kPlayTilesetFrame = 0x01,
  kWait = 0x05,
  kWaitRandom = 0x06,
  kJump = 0x07,
  kEnd = 0x16,
  kPlayEngineFrame = 0x2B,
  kIgnoreRest = 0x30,
  kForceDirection = 0x34,
  kCall = 0x35,
  kReturn = 0x36,
};

// These attach the image that starts their arguments.
constexpr std::string_view kAttachments = "\x08\x09\x0A\x0B\x0D\x0E";

// These may jump to the address that ends their arguments.
constexpr std::string_view kBranches = "\x1E\x39\x3A\x3B\x3C\x3F";

// The bytes of arguments, by opcode in rows of 16. With `n`, a count and that
// many 16-bit values follow.
constexpr std::string_view kArgumentBytes =
    "2211212244220444"
    "442443012n40n031"
    "1011110011011000"
    "0100120212466202"
    "21400";

struct Instruction {
  uint8_t opcode;
  std::string_view arguments;
};

absl::StatusOr<Instruction> ReadInstruction(ByteReader& code) {
  const size_t address = code.offset();
  const auto opcode = code.Read<uint8_t>();
  if (opcode >= kArgumentBytes.size()) {
    return InvalidArgument("unknown instruction {:#04x} at byte {}", opcode,
                           address);
  }
  const char size = kArgumentBytes[opcode];
  const std::string_view arguments =
      code.Take(size == 'n' ? 2 * code.Read<uint8_t>() : size - '0');
  if (!code.ok())
    return InvalidArgument("the code is cut short at byte {}", address);
  return Instruction{opcode, arguments};
}

// Runs one path through the code, until it ends or meets itself.
class Walk {
 public:
  // How far the walk had come.
  struct Moment {
    size_t frames = 0;
    int tick = 0;
  };

  Walk(std::string_view iscript, size_t address, bool faces_north)
      : iscript_(iscript), code_(iscript, address), faces_north_(faces_north) {}

  absl::Status Run() {
    constexpr size_t kMaxSteps = 1 << 14;
    while (!ended_ && visits_.size() < kMaxSteps) {
      const size_t caller = returns_.empty() ? 0 : returns_.back();
      const auto [visit, is_new] = visits_.emplace(
          std::pair(code_.offset(), caller), Moment{frames.size(), tick_});
      if (!is_new) {
        CloseLoop(visit->second);
        break;
      }
      ASSIGN_OR_RETURN(const Instruction instruction, ReadInstruction(code_));
      Execute(instruction);
    }
    return absl::OkStatus();
  }

  // How many frames it had played on passing `address`, if it did.
  std::optional<size_t> FramesBefore(size_t address) const {
    const auto visit = visits_.find({address, 0});
    if (visit == visits_.end()) return std::nullopt;
    return visit->second.frames;
  }

  std::vector<PlayedFrame> frames;
  // The index of the first frame that repeats, if any does.
  std::optional<size_t> loop_start;
  bool removes_image = false;
  std::vector<int> attached_images;
  // Addresses, each with whether the image faces north there.
  std::vector<std::pair<size_t, bool>> branches;

 private:
  void CloseLoop(Moment start) {
    // The game's own scripts wait this long, over and over, for the next order.
    constexpr int kIdleTicks = 125;
    if (frames.empty()) return;
    const int period = tick_ - start.tick;
    if (start.frames < frames.size()) {
      loop_start = start.frames;
      // A wait before the loop's first frame holds its last.
      frames.back().ticks += starts_[start.frames] - start.tick;
    } else if (frames.size() > 1 || period >= kIdleTicks) {
      // A loop that plays nothing is the time after the animation.
      frames.back().ticks -= period;
    }
  }

  void Play(int frame) {
    frames.push_back({frame, 0, faces_north_});
    starts_.push_back(tick_);
  }

  void Wait(int ticks) {
    tick_ += ticks;
    if (!frames.empty()) frames.back().ticks += ticks;
  }

  void Execute(const Instruction& instruction) {
    const std::string_view bytes = instruction.arguments;
    ByteReader arguments(bytes);
    switch (instruction.opcode) {
      case kPlayFrame:
      case kPlayTilesetFrame:
        Play(arguments.Read<uint16_t>());
        break;
      case kPlayEngineFrame:
        Play(arguments.Read<uint8_t>());
        break;
      case kWait:
        Wait(arguments.Read<uint8_t>());
        break;
      case kWaitRandom:
        Wait((arguments.Read<uint8_t>() + arguments.Read<uint8_t>()) / 2);
        break;
      case kCall:
        returns_.push_back(code_.offset());
        [[fallthrough]];
      case kJump:
        code_ = ByteReader(iscript_, arguments.Read<uint16_t>());
        break;
      case kReturn:
        ended_ = returns_.empty();
        if (ended_) break;
        code_ = ByteReader(iscript_, returns_.back());
        returns_.pop_back();
        break;
      case kEnd:
        removes_image = true;
        [[fallthrough]];
      case kIgnoreRest:
        ended_ = true;
        break;
      case kForceDirection:
        faces_north_ = arguments.Read<uint8_t>() == 0;
        break;
      default:
        if (std::ranges::count(kAttachments, instruction.opcode) > 0) {
          attached_images.push_back(arguments.Read<uint16_t>());
        } else if (std::ranges::count(kBranches, instruction.opcode) > 0) {
          branches.emplace_back(
              ByteReader(bytes, bytes.size() - 2).Read<uint16_t>(),
              faces_north_);
        }
    }
  }

  std::string_view iscript_;
  ByteReader code_;
  bool faces_north_;
  bool ended_ = false;
  int tick_ = 0;
  // The tick at which each frame is played.
  std::vector<int> starts_;
  std::vector<size_t> returns_;
  // By address and caller.
  std::map<std::pair<size_t, size_t>, Moment> visits_;
};

// By the animation's index in kAnimationNames.
using Walks = std::map<size_t, Walk>;

// A lead-in that only starts its loop at another frame is none.
bool HasLeadIn(const Walk& walk) {
  const std::span<const PlayedFrame> frames = walk.frames;
  const size_t count = walk.loop_start.value_or(0);
  return 2 * count > frames.size() ||
         !std::ranges::equal(frames.first(count), frames.last(count), {},
                             &PlayedFrame::frame, &PlayedFrame::frame);
}

std::string FirstName(const Walks& walks, size_t index) {
  return fmt::format("{}{}", kAnimationNames[index],
                     HasLeadIn(walks.at(index)) ? "LeadIn" : "");
}

// A loop belongs to the last animation that starts on the way to it.
size_t OwnerOfLoop(const Walks& walks, std::span<const size_t> entries,
                   size_t index) {
  const Walk& walk = walks.at(index);
  size_t owner = index;
  size_t latest = 1;
  for (const auto& [other, unused] : walks) {
    const size_t played = walk.FramesBefore(entries[other]).value_or(0);
    if (played < latest || played > *walk.loop_start) continue;
    owner = other;
    latest = played;
  }
  return owner;
}

// What plays once and what repeats become animations of their own, since
// players and model formats can only repeat one whole.
void AddAnimations(const Walks& walks, std::span<const size_t> entries,
                   size_t index, std::vector<ScriptAnimation>& animations) {
  const Walk& walk = walks.at(index);
  const std::string name(kAnimationNames[index]);
  const auto part = [&](size_t first, size_t count) {
    const auto frames = std::span(walk.frames).subspan(first, count);
    return std::vector(frames.begin(), frames.end());
  };
  if (!walk.loop_start) {
    animations.push_back({name, walk.frames});
    return;
  }
  const size_t repeated = walk.frames.size() - *walk.loop_start;
  if (!HasLeadIn(walk)) {
    std::vector<PlayedFrame> loop = part(*walk.loop_start, repeated);
    std::ranges::rotate(loop, loop.end() - static_cast<int>(*walk.loop_start));
    animations.push_back({name, std::move(loop), /*loops=*/true});
  } else if (const size_t owner = OwnerOfLoop(walks, entries, index);
             owner != index) {
    animations.push_back({.name = name,
                          .frames = part(0, *walk.FramesBefore(entries[owner])),
                          .next = FirstName(walks, owner)});
  } else {
    animations.push_back(
        {name, part(*walk.loop_start, repeated), /*loops=*/true});
    animations.push_back({.name = FirstName(walks, index),
                          .frames = part(0, *walk.loop_start),
                          .next = name});
  }
}

// What only the walks' branches lead to.
absl::StatusOr<std::vector<PlayedFrame>> FollowBranches(
    std::string_view iscript, const Walks& walks) {
  constexpr size_t kMaxBranches = 256;
  std::set<std::pair<size_t, bool>> pending;
  for (const auto& [index, walk] : walks) {
    pending.insert(walk.branches.begin(), walk.branches.end());
  }
  std::vector<PlayedFrame> frames;
  std::set<std::pair<size_t, bool>> taken;
  while (!pending.empty() && taken.size() < kMaxBranches) {
    const auto branch = pending.extract(pending.begin()).value();
    if (!taken.insert(branch).second) continue;
    Walk walk(iscript, branch.first, branch.second);
    RETURN_IF_ERROR(walk.Run());
    pending.insert(walk.branches.begin(), walk.branches.end());
    frames.insert(frames.end(), walk.frames.begin(), walk.frames.end());
  }
  return frames;
}

// Where each animation's code starts; 0 if it has none.
absl::StatusOr<std::vector<size_t>> ReadEntryPoints(std::string_view iscript,
                                                    int id) {
  constexpr uint16_t kEndOfTable = 0xFFFF;
  ByteReader start(iscript);
  const auto pointer = start.Read<uint16_t>();
  ByteReader table(iscript, start.Read<uint32_t>() == 0 ? pointer : 0);
  while (true) {
    const auto listed = table.Read<uint16_t>();
    if (listed == kEndOfTable) return NotFound("there is no script {}", id);
    ByteReader header(iscript, table.Read<uint16_t>());
    if (!table.ok()) {
      return InvalidArgument("the table of scripts is cut short");
    }
    if (listed != id) continue;
    const bool marked = header.Take(4) == "SCPE";
    const size_t type = header.Read<uint32_t>() & 0xFF;
    std::vector<size_t> entries(
        std::min(kAnimationNames.size(), (type + 2) & ~1));
    for (size_t& entry : entries) entry = header.Read<uint16_t>();
    if (marked && header.ok()) return entries;
    return InvalidArgument("the header of script {} is damaged", id);
  }
}

}  // namespace

absl::StatusOr<Script> ReadScript(std::string_view iscript, int id) {
  ASSIGN_OR_RETURN(const std::vector<size_t> entries,
                   ReadEntryPoints(iscript, id));
  Walks walks;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i] == 0) continue;
    Walk walk(iscript, entries[i], /*faces_north=*/false);
    RETURN_IF_ERROR(walk.Run());
    walks.emplace(i, std::move(walk));
  }
  Script script;
  for (const auto& [index, walk] : walks) {
    const std::string_view name = kAnimationNames[index];
    if (name == "Init") script.is_transient = walk.removes_image;
    if (name == "Init" || name == "Built") {
      std::ranges::copy(walk.attached_images,
                        std::back_inserter(script.attached_images));
    }
    if (!walk.frames.empty()) {
      AddAnimations(walks, entries, index, script.animations);
    }
  }
  ASSIGN_OR_RETURN(script.other_frames, FollowBranches(iscript, walks));
  return script;
}

}  // namespace eyebake
