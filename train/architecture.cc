#include "train/architecture.h"

#include <algorithm>
#include <cmath>

namespace eyebake {
namespace {

// A prism that stands on `foot`.
struct Block {
  glm::vec3 Top() const { return foot + glm::vec3(0, 0, height); }

  glm::vec3 foot{0};
  // Half its sides.
  glm::vec2 size{0};
  float height = 0;
  int sides = 4;
  glm::vec2 taper{1};
};

class Architect {
 public:
  explicit Architect(Random& chance) : chance_(chance) {
    const glm::vec3 tone(chance.Between(0.15F, 0.8F));
    wall_ = tone * chance.InCube(0.75F, 1.25F);
    roof_ = chance.Happens(0.4F) ? wall_ : chance.InCube(0.1F, 0.9F);
  }

  Soup Build() && {
    constexpr int kSides[] = {4, 4, 4, 4, 4, 4, 4, 6, 8, 20, 20};
    const int sides = kSides[chance_.Below(std::size(kSides))];
    const bool is_regular = sides > 4 || chance_.Happens(0.4F);
    const float tallness = chance_.Between(0, 1);
    const Block main{
        {0, 0, 0},
        {1, is_regular ? 1 : chance_.Between(0.35F, 1)},
        0.25F + 3 * tallness * tallness * tallness + 0.6F * tallness,
        sides};
    if (chance_.Happens(0.15F)) {
      Add({{0, 0, 0},
           main.size + chance_.Between(0.1F, 0.7F),
           chance_.Between(0.01F, 0.1F),
           sides},
          wall_ * 0.8F);
    }
    AddStoreys(main);
    for (size_t i = chance_.Below(6) / 2; i > 0; --i) AddWing(main);
    if (chance_.Happens(0.12F)) AddCornerTowers(main);
    for (size_t i = chance_.Below(10) / 4; i > 0; --i) AddClutter(main);
    return std::move(soup_);
  }

 private:
  void Add(const Block& block, glm::vec3 color) {
    AddPrism(block.foot + glm::vec3(0, 0, block.height / 2),
             Upright({block.size, block.height / 2}), block.sides, block.taper,
             color, soup_);
  }

  // Calls `visit` with points along the block's top edge, about `step` apart.
  static void AlongEdge(const Block& block, float step, auto visit) {
    const glm::vec2 size = block.size * block.taper;
    if (block.sides > 4) {
      const int count = std::max(static_cast<int>(6.3F * size.x / step), 4);
      for (int i = 0; i < count; ++i) {
        const Degrees angle(360.0 * i / count);
        visit(block.Top() +
              glm::vec3(glm::vec2(Cos(angle), Sin(angle)) * size, 0));
      }
      return;
    }
    const glm::ivec2 count = glm::max(2.0F * size / step, 1.0F);
    for (int y = 0; y <= count.y; ++y) {
      for (int x = 0; x <= count.x; ++x) {
        if (x % count.x != 0 && y % count.y != 0) continue;
        visit(
            block.Top() +
            glm::vec3(size * (2.0F * glm::vec2(x, y) / glm::vec2(count) - 1.0F),
                      0));
      }
    }
  }

  void AddStoreys(Block block) {
    const float radius = std::min(block.size.x, block.size.y);
    if (chance_.Happens(0.13F)) {
      AddColumns(block);
    } else if (block.height < 0.9F && chance_.Happens(0.2F)) {
      // A tent, a pyramid or a hangar is all roof.
      block.height *= 0.15F;
      Add(block, wall_);
      return AddPitchedRoof({block.Top(), block.size,
                             radius * chance_.Between(0.8F, 1.8F),
                             block.sides});
    } else {
      if (chance_.Happens(0.3F))
        block.taper = glm::vec2(chance_.Between(0.6F, 1));
      Add(block, wall_);
      AddOpenings(block);
    }
    Block next{block.Top(), block.size * block.taper, 0, block.sides};
    if (chance_.Happens(0.2F)) {
      // A cornice, a gallery or an overhanging floor.
      const float jut = chance_.Between(0, 1);
      next.size += radius * (0.04F + 0.6F * jut * jut *
                                         std::min(block.height / 2, 1.0F));
      next.height = radius * chance_.Between(0.08F, 0.7F);
      Add(next, chance_.Happens(0.5F) ? wall_ : roof_);
      next.foot = next.Top();
    }
    if (radius < 0.3F || !chance_.Happens(0.3F)) return AddRoof(next);
    AddFlatRoof(next);
    const glm::vec2 size = next.size * chance_.Between(0.3F, 0.8F);
    if (chance_.Happens(0.4F))
      next.foot +=
          glm::vec3((next.size - size) * glm::vec2(chance_.InCube(-1, 1)), 0);
    AddStoreys(
        {next.foot, size, radius * chance_.Between(0.25F, 1.2F), block.sides});
  }

  void AddColumns(Block block) {
    const float radius = std::min(block.size.x, block.size.y);
    const float thick = radius * chance_.Between(0.04F, 0.14F);
    const glm::vec3 down(0, 0, block.height);
    block.size = (block.size - thick) * chance_.Between(0.8F, 1);
    AlongEdge(block, radius * chance_.Between(0.45F, 1.5F), [&](glm::vec3 top) {
      Add({top - down, glm::vec2(thick), block.height, 8}, wall_);
    });
    block.size *= chance_.Between(0.2F, 0.7F);
    if (chance_.Happens(0.5F)) block.height *= chance_.Between(0.2F, 0.5F);
    if (chance_.Happens(0.5F)) Add(block, wall_ * 0.8F);
    Add({block.foot + down, glm::vec2(thick), thick}, wall_);
  }

  // Doors and windows, as thin panels.
  void AddOpenings(const Block& block) {
    if (block.taper.x < 0.95F || chance_.Happens(0.3F)) return;
    const glm::vec3 color =
        chance_.InCube(0.4F, 0.6F) * chance_.Between(0.1F, 1);
    const float size = chance_.Between(0.04F, 0.1F);
    Block inner = block;
    inner.size -= 0.9F * size;
    for (float height = chance_.Between(0.2F, 0.5F);
         height < block.height - 0.2F; height += 0.6F) {
      inner.height = height;
      AlongEdge(inner, 0.5F, [&](glm::vec3 at) {
        if (chance_.Happens(0.5F)) Add({at, glm::vec2(size), 0.2F}, color);
      });
    }
  }

  void AddRoof(Block roof) {
    const float radius = std::min(roof.size.x, roof.size.y);
    roof.height = 0;
    if (chance_.Happens(0.4F)) {
      AddFlatRoof(roof);
    } else {
      roof.size += radius * std::max(chance_.Between(-0.1F, 0.3F), 0.0F);
      roof.height =
          radius * chance_.Between(0.35F, roof.sides > 4 ? 1.5F : 1.3F);
      AddPitchedRoof(roof);
    }
    if (chance_.Happens(0.6F)) return;
    // A mast or a chimney.
    const glm::vec2 aside = roof.size * glm::vec2(chance_.InCube(-0.8F, 0.8F));
    const float thick = chance_.Between(0.01F, 0.12F);
    Add({roof.foot + glm::vec3(chance_.Happens(0.5F) ? aside : glm::vec2(0), 0),
         glm::vec2(thick),
         roof.height + chance_.Between(0.1F, 0.8F - 4 * thick), 6},
        wall_ * 0.7F);
  }

  void AddFlatRoof(Block roof) {
    roof.height = 0.03F;
    Add(roof, roof_);
    if (chance_.Happens(0.55F)) return;
    // A parapet, or battlements.
    const float thick = chance_.Between(0.03F, 0.07F);
    const float height = chance_.Between(0.06F, 0.2F);
    roof.size -= thick;
    AlongEdge(roof, thick * (chance_.Happens(0.5F) ? 1.5F : 4),
              [&](glm::vec3 at) {
                Add({at, glm::vec2(thick), height}, wall_);
              });
  }

  void AddPitchedRoof(Block roof) {
    const int across =
        (roof.size.y < roof.size.x) == chance_.Happens(0.85F) ? 1 : 0;
    const bool is_gabled = roof.sides == 4 && chance_.Happens(0.55F);
    const bool is_curved = chance_.Happens(roof.sides > 4 ? 0.5F : 0.12F);
    const int courses = is_curved ? 6 : 1;
    const float top =
        chance_.Happens(0.15F) ? chance_.Between(0.2F, 0.7F) : 0.01F;
    const auto size_at = [&](int course) {
      const float up = static_cast<float>(course) / courses;
      const float left =
          std::max(is_curved ? std::sqrt(1 - up * up) : 1 - up, top);
      glm::vec2 size =
          glm::max(roof.size - roof.size[across] * (1 - left), 0.01F);
      if (is_gabled) size[1 - across] = roof.size[1 - across];
      return size;
    };
    for (int i = 0; i < courses; ++i) {
      Block course{roof.foot + glm::vec3(0, 0, roof.height * i / courses),
                   size_at(i), roof.height / courses, roof.sides,
                   size_at(i + 1) / size_at(i)};
      Add(course, roof_);
      if (!is_gabled) continue;
      // The gables have the walls' paint.
      course.size[across] *= 0.85F;
      course.size[1 - across] += 0.005F;
      course.height *= is_curved ? 1 : 0.85F;
      Add(course, wall_);
    }
  }

  void AddWing(const Block& main) {
    const int axis = static_cast<int>(chance_.Below(2));
    Block wing{{0, 0, 0},
               glm::vec2(chance_.InCube(0.15F, 0.65F)),
               std::min(main.height, 1.5F) * chance_.Between(0.35F, 1.1F)};
    if (chance_.Happens(0.2F)) {
      wing = {{0, 0, 0},
              glm::vec2(chance_.Between(0.2F, 0.45F)),
              main.height + chance_.Between(0.1F, 1.2F),
              chance_.Happens(0.5F) ? 4 : 12};
    }
    wing.foot[axis] = (chance_.Happens(0.5F) ? 1 : -1) * main.size[axis] *
                      chance_.Between(0.6F, 1.15F);
    if (chance_.Happens(0.6F))
      wing.foot[1 - axis] = main.size[1 - axis] * chance_.Between(-0.8F, 0.8F);
    AddStoreys(wing);
  }

  void AddCornerTowers(const Block& main) {
    const float radius = chance_.Between(0.08F, 0.3F);
    const float height = main.height + chance_.Between(0, 0.6F);
    const int sides = chance_.Happens(0.5F) ? 4 : 12;
    const float spire = radius * chance_.Between(-2, 3);
    AlongEdge(main, 2 * main.size.x, [&](glm::vec3 top) {
      const Block tower{{top.x, top.y, 0}, glm::vec2(radius), height, sides};
      Add(tower, wall_);
      if (spire > 0)
        Add({tower.Top(), tower.size * 1.2F, spire, sides, glm::vec2(0.01F)},
            roof_);
    });
  }

  // A crate, a barrel or a post.
  void AddClutter(const Block& main) {
    const glm::vec2 way = glm::normalize(glm::vec2(chance_.InCube(-1, 1)));
    Add({{way * main.size * chance_.Between(1.1F, 1.5F), 0},
         glm::vec2(chance_.Between(0.03F, 0.2F)),
         chance_.Between(0.1F, 0.5F),
         chance_.Happens(0.5F) ? 4 : 10},
        chance_.InCube(0.2F, 0.7F));
  }

  Random& chance_;
  glm::vec3 wall_;
  glm::vec3 roof_;
  Soup soup_;
};

}  // namespace

Soup InventBuilding(Random& chance) { return Architect(chance).Build(); }

}  // namespace eyebake
