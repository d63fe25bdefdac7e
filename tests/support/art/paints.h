// The materials and patterns that the example units share.

#ifndef EYEBAKE_TESTS_SUPPORT_ART_PAINTS_H_
#define EYEBAKE_TESTS_SUPPORT_ART_PAINTS_H_

#include "tests/support/art/solid.h"

namespace eyebake::art {

inline constexpr Material kSteel{.color = {0.62F, 0.65F, 0.69F}, .gloss = 0.6F};
inline constexpr Material kGunmetal{.color = {0.30F, 0.32F, 0.36F},
                                    .gloss = 0.35F};
inline constexpr Material kSoot{.color = {0.11F, 0.11F, 0.13F}};
inline constexpr Material kTeam{
    .color = {0.92F, 0.92F, 0.92F}, .gloss = 0.1F, .team = true};
inline constexpr Material kLamp{.color = {1, 0.93F, 0.66F}, .unlit = true};
inline constexpr Material kRedLamp{.color = {1, 0.27F, 0.16F}, .unlit = true};

Material Shaded(Material material, float brightness);

// Whether `value` is within width / 2 of a multiple of `period`.
bool OnLine(float value, float period, float width);

// Plates of `size` with seams between them, each in a shade of its own.
Pattern Plated(const Material& material, glm::vec3 size);

// `pattern`, with the player's colour where dot(point, axis) is in [from, to].
Pattern Banded(Pattern pattern, glm::vec3 axis, float from, float to);

// Stripes of two materials across `axis`.
Pattern Striped(const Material& first, const Material& second, glm::vec3 axis,
                float period);

Pattern Grille(glm::vec3 axis);
Pattern Hazard();

// Tinted glass that mirrors the sky, in a frame with a bar every `pane`.
Pattern Glazed(glm::vec3 tint, glm::vec2 pane);

// For the end of a cylinder: one material within `radius`, another around it.
Pattern Cored(const Material& core, float radius, const Material& rim);

}  // namespace eyebake::art

#endif  // EYEBAKE_TESTS_SUPPORT_ART_PAINTS_H_
