// A film's camera, for other programs.

#ifndef EYEBAKE_CLIENT_REEL_CAMERA_FILES_H_
#define EYEBAKE_CLIENT_REEL_CAMERA_FILES_H_

#include <string>

#include "client/director/plan/film.h"

namespace eyebake {

// camera.json: the shots, and a camera per frame, in the battle's time and the
// film's.
std::string CameraJson(const Film& film, const Battle& battle);

// A self-contained .gltf of one camera with a key per frame, from time 0. As in
// the units' .glb, y is up and a unit is a metre, which is `metre` art pixels.
// A lens that changes is animated by KHR_animation_pointer.
std::string CameraGltf(const Film& film, float metre);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_CAMERA_FILES_H_
