#include "client/fetch/report_index.h"

#include "client/fetch/unit_folder.h"
#include "common/status.h"
#include "viewer/report_page.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

absl::Status WritePage(const fs::path& path, const OutFolder& out) {
  ASSIGN_OR_RETURN(PendingFile page, PendingFile::Create(path));
  RETURN_IF_ERROR(page.Append(ReportPageStart()));
  for (const std::string& part : out.Parts()) {
    ASSIGN_OR_RETURN(const Record record, out.Read(part));
    if (record.retired || !record.files.contains(kUnitJson)) continue;
    const std::string json =
        ReadFile(out.PathOf(record, kUnitJson)).value_or("");
    if (IsReportable(json)) RETURN_IF_ERROR(page.Append(ReportPageUnit(json)));
  }
  RETURN_IF_ERROR(page.Append(ReportPageEnd()));
  return page.Commit();
}

}  // namespace

absl::StatusOr<UpdateResult> UpdateReport(bool wanted, const OutFolder& out) {
  Update update{.after = {kReportPart}};
  ASSIGN_OR_RETURN(update.before, out.Read(kReportPart));
  if (!wanted && !out.IsIntact(update.before, kReportFile))
    return UpdateResult();
  ASSIGN_OR_RETURN(Drafts drafts, out.NewDrafts());
  const fs::path draft = drafts.NewPath();
  RETURN_IF_ERROR(BlameOut(WritePage(draft, out)));
  const std::string& digest = update.after.files[kReportFile].digest =
      DigestOfFile(draft);
  if (digest != DigestOfFile(out.root() / kReportFile))
    update.drafts[kReportFile] = draft;
  return Apply(update, out);
}

}  // namespace eyebake
