// The report that an artist opens after a bake.

#ifndef EYEBAKE_VIEWER_REPORT_PAGE_H_
#define EYEBAKE_VIEWER_REPORT_PAGE_H_

#include <string>
#include <string_view>

namespace eyebake {

// OUT/index.html is the start, its data, and the end. It holds all that it
// needs but the units' pictures and models, which it finds in the folders
// beside it.
std::string ReportPageStart();
std::string ReportPageEnd();

// `kind` is one that out_folder.ts reads. The text is only ever read as data: a
// "unit" that is not a unit.json is counted on the page as unreadable.
std::string ReportPageData(std::string_view kind, std::string_view json);

}  // namespace eyebake

#endif  // EYEBAKE_VIEWER_REPORT_PAGE_H_
