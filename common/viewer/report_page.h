// The report that an artist opens after a bake.

#ifndef EYEBAKE_COMMON_VIEWER_REPORT_PAGE_H_
#define EYEBAKE_COMMON_VIEWER_REPORT_PAGE_H_

#include <span>
#include <string>

namespace eyebake {

// OUT/index.html, from the text of each unit's unit.json, in the order to show
// them. The page holds all that it needs but the units' PNGs, which it finds in
// the folders beside it. The texts are only ever read as data: one that is not
// a unit.json is counted on the page as unreadable.
std::string ReportPage(std::span<const std::string> unit_jsons);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_VIEWER_REPORT_PAGE_H_
