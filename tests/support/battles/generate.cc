#include "tests/support/battles/generate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "client/director/random.h"
#include "client/director/space.h"

namespace eyebake {
namespace {

constexpr float kTickSeconds = 0.2f;
constexpr float kSpacing = 230;
constexpr float kFrontGap = 2400;
constexpr float kTurnPerTick = 30;

struct Breed {
  const char* type;
  float size;
  float speed;
  float range;
  float health;
  // Damage a second.
  float power;
  float altitude;
};

constexpr Breed kWalker = {"walker", 45, 130, 520, 70, 8, 0};
constexpr Breed kTank = {"tank", 60, 95, 850, 160, 14, 0};
constexpr Breed kCreature = {"creature", 50, 170, 150, 110, 16, 0};
constexpr Breed kFlyer = {"flyer", 55, 240, 600, 80, 9, 300};
constexpr const Breed* kMix[] = {&kWalker,   &kWalker, &kCreature,
                                 &kCreature, &kTank,   &kFlyer};

struct Soldier {
  const Breed* breed;
  int id;
  int player;
  glm::vec3 position;
  float heading;
  float health;
  int target = -1;
};

class Simulation {
 public:
  explicit Simulation(const BattleRecipe& recipe)
      : recipe_(recipe),
        random_(recipe.seed),
        files_(static_cast<int>(std::sqrt(2.0 * recipe.units)) + 1) {
    for (int i = 0; i < recipe.units; ++i) {
      soldiers_.push_back(Muster(i % 2, i / 2 % files_, i / 2 / files_));
    }
  }

  std::string Run() {
    std::string csv =
        "time,id,type,player,x,y,z,heading,size,health,max_health,power,target,"
        "action\n";
    for (int tick = 0; tick <= std::lround(recipe_.seconds / kTickSeconds);
         ++tick) {
      for (Soldier& soldier : soldiers_) Act(soldier);
      for (const Soldier& soldier : soldiers_) Log(tick, soldier, csv);
      BuryTheFallen();
    }
    return csv;
  }

 private:
  Soldier Muster(int player, int file, int rank) {
    const Breed* breed = random_.OneOf(kMix);
    const auto jitter = [&] { return random_.Between(-50, 50); };
    const float back = kFrontGap / 2 + kSpacing * static_cast<float>(rank);
    return {.breed = breed,
            .id = ++last_id_,
            .player = player,
            .position = {(player == 0 ? -back : back) + jitter(),
                         kSpacing * static_cast<float>(file) + jitter(),
                         breed->altitude * random_.Between(0.7f, 1.3f)},
            .heading = player == 0 ? 90.0f : 270.0f,
            .health = breed->health};
  }

  void Act(Soldier& soldier) {
    const Breed& breed = *soldier.breed;
    Soldier* enemy = nullptr;
    float nearest = HUGE_VALF;
    glm::vec2 push(0);
    for (Soldier& other : soldiers_) {
      const glm::vec3 away = soldier.position - other.position;
      const float distance = glm::length(away);
      const float overlap = 1.25f * (breed.size + other.breed->size) - distance;
      if (overlap > 0)
        push += overlap / 2 * DirectionOr(glm::vec2(away), {0, 0});
      const bool reachable = std::abs(away.z) < breed.range;
      if (other.player != soldier.player && reachable && distance < nearest) {
        enemy = &other;
        nearest = distance;
      }
    }
    soldier.position += glm::vec3(push, 0);
    soldier.target = -1;
    if (enemy == nullptr) return;

    const glm::vec3 way = enemy->position - soldier.position;
    const float bearing = glm::degrees(std::atan2(way.x, way.y));
    soldier.heading +=
        std::clamp(std::remainder(bearing - soldier.heading, 360.0f),
                   -kTurnPerTick, kTurnPerTick);
    if (nearest <= breed.range) {
      soldier.target = enemy->id;
      enemy->health -= breed.power * kTickSeconds * random_.Between(0, 2);
    } else {
      soldier.position +=
          glm::vec3(breed.speed * kTickSeconds * Facing(soldier.heading), 0);
    }
  }

  static void Log(int tick, const Soldier& soldier, std::string& csv) {
    const Breed& breed = *soldier.breed;
    const bool fires = soldier.target >= 0;
    const auto whole = [](float value) { return std::lround(value); };
    fmt::format_to(std::back_inserter(csv),
                   "{:.1f},{},{},{},{},{},{},{},{},{},{},{},{},{}\n",
                   tick * double{kTickSeconds}, soldier.id, breed.type,
                   soldier.player, whole(soldier.position.x),
                   whole(soldier.position.y), whole(soldier.position.z),
                   whole(soldier.heading), breed.size,
                   std::max(whole(std::ceil(soldier.health)), 0L), breed.health,
                   breed.power, fires ? std::to_string(soldier.target) : "",
                   fires ? "attack" : "walk");
  }

  void BuryTheFallen() {
    const auto fallen = [](const Soldier& one) { return one.health <= 0; };
    for (Soldier& soldier : soldiers_) {
      if (!recipe_.reinforcements || !fallen(soldier)) continue;
      soldier = Muster(soldier.player, random_.Below(files_), files_ / 4);
    }
    std::erase_if(soldiers_, fallen);
  }

  BattleRecipe recipe_;
  Random random_;
  // How many stand side by side.
  int files_;
  int last_id_ = 0;
  std::vector<Soldier> soldiers_;
};

}  // namespace

std::string GenerateBattle(const BattleRecipe& recipe) {
  return Simulation(recipe).Run();
}

}  // namespace eyebake
