// The words by which artists name their files and folders.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_WORDS_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_WORDS_H_

#include <string_view>

namespace eyebake {

enum class Topic {
  // What a unit does; and of those, what nearly every unit does.
  kAction,
  kBasicAction,
  // Icons, portraits, fonts and the like.
  kInterface,
  // Terrain, shots and explosions; and of those, what no unit is named for.
  kScenery,
  kEffect,
  // A folder of units or buildings.
  kUnits,
  kBuilding,
  kFlyer,
  kHover,
  // A folder whose name says nothing of what it shows.
  kAnyArt,
};

// Whether the word, or its singular, is of the topic.
bool IsAbout(std::string_view word, Topic topic);
// Whether any of the name's words is; whether it has words, and all are.
bool Mentions(std::string_view name, Topic topic);
bool IsOnlyAbout(std::string_view name, Topic topic);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_WORDS_H_
