#include <eyebake/director.h>

#include <iostream>
#include <vector>

int main() {
  const eyebake::DirectorSettings settings{.seed = 7};
  eyebake::LiveDirector director(settings);

  // A game fills these in from its own units, every frame.
  std::vector<eyebake::Unit> units = {
      {.id = 1, .target = 2, .type = 0, .heading = 90, .size = 40, .speed = 30},
      {.id = 2, .type = 1, .position = {900, 0, 0}, .size = 60}};

  constexpr float kFrameSeconds = 1.0f / 60;
  for (int frame = 0; frame < 1200; ++frame) {
    units[0].position.x += units[0].speed * kFrameSeconds;

    const eyebake::Direction now = director.Step(kFrameSeconds, units);
    // Here the game would point its camera from now.camera.position at
    // now.camera.target, with z up and now.camera.fov degrees of height.
    if (now.cut) {
      std::cout << "frame " << frame << ": " << settings.shots[now.shot].name
                << " of unit " << now.subject << '\n';
    }
  }
}
