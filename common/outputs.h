// The table of outputs: what `--outputs` may name, and the jobs that each
// needs.
//
// Its writer is listed under the same name in worker/export/job.cc if it is
// exported, and in worker/assemble/job.cc if it is assembled. An export's
// memory is estimated in client/plan/memory_hints.cc.

#ifndef EYEBAKE_COMMON_OUTPUTS_H_
#define EYEBAKE_COMMON_OUTPUTS_H_

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace eyebake {

struct Output {
  std::string_view name;
  // It is made of the eye frames.
  bool drawn = false;
  // It is made of each pose's textured mesh.
  bool meshed = false;
  // Its job needs the unit's size in metres and its ground, or else its lamp.
  bool placed = false;
  bool lit = false;
  // A job makes a file or a mesh of each pose's model.
  bool exported = false;
  // The unit's last job writes files of it.
  bool assembled = false;
  // The member of unit.json that describes those alone.
  std::string_view json_key;
};

inline constexpr std::array kOutputs = {
    Output{.name = "eye", .drawn = true, .assembled = true},
    Output{.name = "vdb", .placed = true, .exported = true},
    Output{.name = "glb",
           .meshed = true,
           .lit = true,
           .exported = true,
           .assembled = true,
           .json_key = "model"},
    Output{.name = "vox", .exported = true},
    Output{
        .name = "atlas", .drawn = true, .assembled = true, .json_key = "atlas"},
    Output{.name = "anim"},
    Output{
        .name = "report", .drawn = true, .assembled = true, .json_key = "art"}};

// What a film needs of a pose. It is no choice of the user's.
inline constexpr Output kFigureOutput{
    .name = "figure", .meshed = true, .exported = true};

// Null if there is none of that name.
inline const Output* FindOutput(std::string_view name) {
  if (name == kFigureOutput.name) return &kFigureOutput;
  const Output* found = std::ranges::find(kOutputs, name, &Output::name);
  return found == kOutputs.end() ? nullptr : found;
}

inline std::vector<std::string> OutputNames() {
  std::vector<std::string> names(kOutputs.size());
  std::ranges::transform(kOutputs, names.begin(), &Output::name);
  return names;
}

// In the table's order.
using Outputs = std::vector<Output>;

inline bool HasOutput(const Outputs& outputs, std::string_view name) {
  return std::ranges::count(outputs, name, &Output::name) > 0;
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_OUTPUTS_H_
