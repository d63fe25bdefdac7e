#include "client/import/starcraft/iscript.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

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
  kWait = 0x05,
  kWaitRandom = 0x06,
  kJump = 0x07,
  kAttachAbove = 0x08,
  kAttachBelow = 0x09,
  kEnd = 0x16,
  kIgnoreRest = 0x30,
  kForceDirection = 0x34,
  kCall = 0x35,
  kReturn = 0x36,
};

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
  Walk(std::string_view iscript, size_t address, bool faces_north)
      : iscript_(iscript), code_(iscript, address), faces_north_(faces_north) {}

  absl::Status Run() {
    constexpr size_t kMaxSteps = 1 << 14;
    while (!ended_ && frames_before_.size() < kMaxSteps) {
      const size_t caller = returns_.empty() ? 0 : returns_.back();
      const auto [visit, is_new] = frames_before_.emplace(
          std::pair(code_.offset(), caller), frames.size());
      if (!is_new) {
        loops = visit->second < frames.size();
        break;
      }
      ASSIGN_OR_RETURN(const Instruction instruction, ReadInstruction(code_));
      Execute(instruction);
    }
    // A wait before the first frame of a loop holds its last.
    if (loops) frames.back().ticks += first_wait_;
    return absl::OkStatus();
  }

  std::vector<PlayedFrame> frames;
  bool loops = false;
  std::vector<int> attached_images;
  // Addresses, each with whether the image faces north there.
  std::vector<std::pair<size_t, bool>> branches;

 private:
  void Execute(const Instruction& instruction) {
    const std::string_view bytes = instruction.arguments;
    ByteReader arguments(bytes);
    int& ticks = frames.empty() ? first_wait_ : frames.back().ticks;
    switch (instruction.opcode) {
      case kPlayFrame:
        frames.push_back({arguments.Read<uint16_t>(), 0, faces_north_});
        break;
      case kWait:
        ticks += arguments.Read<uint8_t>();
        break;
      case kWaitRandom:
        ticks += (arguments.Read<uint8_t>() + arguments.Read<uint8_t>()) / 2;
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
      case kIgnoreRest:
        ended_ = true;
        break;
      case kAttachAbove:
      case kAttachBelow:
        attached_images.push_back(arguments.Read<uint16_t>());
        break;
      case kForceDirection:
        faces_north_ = arguments.Read<uint8_t>() == 0;
        break;
      default:
        if (std::ranges::count(kBranches, instruction.opcode) == 0) break;
        branches.emplace_back(
            ByteReader(bytes, bytes.size() - 2).Read<uint16_t>(), faces_north_);
    }
  }

  std::string_view iscript_;
  ByteReader code_;
  bool faces_north_;
  bool ended_ = false;
  int first_wait_ = 0;
  std::vector<size_t> returns_;
  // By address and caller: how many frames had been played on getting there.
  std::map<std::pair<size_t, size_t>, size_t> frames_before_;
};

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
  constexpr size_t kMaxBranches = 256;
  ASSIGN_OR_RETURN(const std::vector<size_t> entries,
                   ReadEntryPoints(iscript, id));
  Script script;
  std::set<std::pair<size_t, bool>> pending;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i] == 0) continue;
    Walk walk(iscript, entries[i], /*faces_north=*/false);
    RETURN_IF_ERROR(walk.Run());
    if (i == 0) script.attached_images = walk.attached_images;
    pending.insert(walk.branches.begin(), walk.branches.end());
    if (walk.frames.empty()) continue;
    script.animations.push_back(
        {std::string(kAnimationNames[i]), walk.frames, walk.loops});
  }
  std::set<std::pair<size_t, bool>> taken;
  while (!pending.empty() && taken.size() < kMaxBranches) {
    const auto branch = pending.extract(pending.begin()).value();
    if (!taken.insert(branch).second) continue;
    Walk walk(iscript, branch.first, branch.second);
    RETURN_IF_ERROR(walk.Run());
    pending.insert(walk.branches.begin(), walk.branches.end());
    script.other_frames.insert(script.other_frames.end(), walk.frames.begin(),
                               walk.frames.end());
  }
  return script;
}

}  // namespace eyebake
