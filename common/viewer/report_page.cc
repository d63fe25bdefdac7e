#include "common/viewer/report_page.h"

#include <string_view>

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

// Only "<" can end a script element or change how it is parsed, and in JSON it
// occurs only inside strings, where an escape means the same.
void AppendUnit(std::string_view json, std::string& page) {
  page += R"(<script type="application/json" class="unit">)";
  for (const char c : json) {
    if (c == '<') {
      page += "\\u003c";
    } else {
      page += c;
    }
  }
  page += "</script>\n";
}

}  // namespace

std::string ReportPage(std::span<const std::string> unit_jsons) {
  std::string page(kHead);
  page.append("<style>").append(kStyle).append("</style>\n");
  page += "<body>\n<noscript>This report needs JavaScript.</noscript>\n";
  for (const std::string& json : unit_jsons) AppendUnit(json, page);
  page.append("<script>").append(kScript).append("</script>\n</html>\n");
  return page;
}

}  // namespace eyebake
