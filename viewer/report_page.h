// The report that an artist opens after a bake.

#ifndef EYEBAKE_VIEWER_REPORT_PAGE_H_
#define EYEBAKE_VIEWER_REPORT_PAGE_H_

#include <string>
#include <string_view>

namespace eyebake {

// OUT/index.html is the start, each unit in the order to show them, and the
// end. It holds all that it needs but the units' PNGs, which it finds in the
// folders beside it.
std::string ReportPageStart();
std::string ReportPageEnd();

// The text is only ever read as data: one that is not a unit.json is counted on
// the page as unreadable.
std::string ReportPageUnit(std::string_view unit_json);

}  // namespace eyebake

#endif  // EYEBAKE_VIEWER_REPORT_PAGE_H_
