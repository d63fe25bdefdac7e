#include "client/inspect/console.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "client/text/suggest.h"
#include "client/text/text.h"

namespace eyebake {

ExitCode ReportProblems(Problems problems) {
  SortProblems(problems);
  for (const Problem& problem : problems) {
    std::cerr << problem.ToString() << '\n';
  }
  return problems.empty() ? ExitCode::kDone : ExitCode::kBadInput;
}

std::vector<const RosterUnit*> ChooseUnits(const Roster& roster,
                                           const std::vector<std::string>& only,
                                           Problems& problems) {
  std::vector<std::string> names;
  for (const RosterUnit& unit : roster.units) names.push_back(unit.name);
  std::set<std::string> wanted;
  for (const std::string& name : only) {
    wanted.insert(CaselessName(name));
    if (std::ranges::count(names, CaselessName(name), CaselessName) > 0)
      continue;
    problems.push_back({roster.path, 0,
                        fmt::format("there is no unit {}{}", Quoted(name),
                                    DidYouMean(name, names))});
  }
  std::vector<const RosterUnit*> chosen;
  for (size_t before = 0;
       std::exchange(before, wanted.size()) < wanted.size();) {
    for (const RosterUnit& unit : roster.units) {
      if (!unit.parent.empty() && wanted.contains(CaselessName(unit.parent))) {
        wanted.insert(CaselessName(unit.name));
      }
      if (!unit.turret.empty() && wanted.contains(CaselessName(unit.name))) {
        wanted.insert(CaselessName(unit.turret));
      }
    }
  }
  for (const RosterUnit& unit : roster.units) {
    if (only.empty() || wanted.contains(CaselessName(unit.name))) {
      chosen.push_back(&unit);
    }
  }
  return chosen;
}

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace eyebake
