#include "viewer/report_page.h"

#include "absl/strings/str_replace.h"

namespace eyebake {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Bake report</title>
<link rel="icon" href="data:,">
)";

constexpr char kStyle[] =
#include "report.css.inc"
    ;

constexpr char kScript[] =
#include "report.js.inc"
    ;

}  // namespace

std::string ReportPageStart() {
  std::string start(kHead);
  start.append("<style>").append(kStyle).append("</style>\n");
  return start + "<body>\n<noscript>This report needs JavaScript.</noscript>\n";
}

// Only "<" can end a script element or change how it is parsed, and in JSON it
// occurs only inside strings, where an escape means the same.
std::string ReportPageData(std::string_view kind, std::string_view json) {
  return R"(<script type="application/json" class=")" + std::string(kind) +
         "\">" + absl::StrReplaceAll(std::string(json), {{"<", "\\u003c"}}) +
         "</script>\n";
}

std::string ReportPageEnd() {
  return std::string("<script>") + kScript + "</script>\n</html>\n";
}

}  // namespace eyebake
