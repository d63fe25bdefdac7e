// Which forms of the result a bake writes.

#ifndef EYEBAKE_COMMON_OUTPUTS_H_
#define EYEBAKE_COMMON_OUTPUTS_H_

namespace eyebake {

struct Outputs {
  bool eye = false;
  bool vdb = false;
  bool glb = false;
  bool vox = false;
  bool atlas = false;
  bool anim = false;
  bool report = false;
};

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_OUTPUTS_H_
