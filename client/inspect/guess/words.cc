#include "client/inspect/guess/words.h"

#include <algorithm>

#include "client/text/text.h"

namespace eyebake {
namespace {

// With a space on either side of each.
std::string_view Vocabulary(Topic topic) {
  switch (topic) {
    case Topic::kAction:
      return " attack attacking atk build building cast construction corpse "
             "damaged dead death decay destroyed die dying fight fire firing "
             "harvest hit hurt jump melee shoot shooting work working wreck ";
    case Topic::kBasicAction:
      return " drive fly flying idle move moving run running sail stand "
             "standing swim walk walking ";
    case Topic::kInterface:
      return " avatar badge button cameo cursor font gui hud ico icon "
             "interface logo menu portrait preview screen screenshot thumb "
             "thumbnail ui ";
    case Topic::kScenery:
      return " background decal map missile overlay terrain tile tileset "
             "weapon ";
    case Topic::kEffect:
      return " bullet effect explosion fx particle projectile smoke ";
    case Topic::kUnits:
      return " aircraft building character creature enemies enemy infantry "
             "monster ship structure unit vehicle worker ";
    case Topic::kBuilding:
      return " barracks building factory house structure tower ";
    case Topic::kFlyer:
      return " air aircraft airplane airship bird bomber chopper drone flier "
             "fly flyer flying heli helicopter jet plane ";
    case Topic::kHover:
      return " hover hovercraft ";
    case Topic::kAnyArt:
      return " anim animation art asset bitmap data export frame gfx graphic "
             "image img pic png render sheet sprite spritesheet texture ";
  }
  return "";
}

}  // namespace

bool IsAbout(std::string_view word, Topic topic) {
  const auto has = [&](std::string_view form) {
    return Vocabulary(topic).find(' ' + std::string(form) + ' ') != form.npos;
  };
  return has(word) ||
         (word.ends_with('s') && has(word.substr(0, word.size() - 1))) ||
         (topic == Topic::kAction && IsAbout(word, Topic::kBasicAction)) ||
         (topic == Topic::kScenery && IsAbout(word, Topic::kEffect));
}

bool Mentions(std::string_view name, Topic topic) {
  return std::ranges::any_of(WordsOf(name), [&](const Word& word) {
    return IsAbout(word.text, topic);
  });
}

bool IsOnlyAbout(std::string_view name, Topic topic) {
  const std::vector<Word> words = WordsOf(name);
  return !words.empty() && std::ranges::all_of(words, [&](const Word& word) {
    return IsAbout(word.text, topic);
  });
}

}  // namespace eyebake
