#include "client/fetch/report_file.h"

#include "client/fetch/delivery.h"
#include "common/json/json.h"
#include "common/status.h"
#include "viewer/report_page.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

Json FilesJson(const Record& record, const OutFolder& out) {
  Json files = Json::array();
  for (const auto& [path, entry] : record.files) {
    std::error_code error;
    const auto bytes = fs::file_size(out.PathOf(record, path), error);
    if (!error) files.push_back({{"path", path}, {"bytes", bytes}});
  }
  return {{"unit", record.part}, {"files", std::move(files)}};
}

Json FailuresJson(const Failures& failures) {
  Json json = {{"units", Json::array()}, {"refusals", Json::array()}};
  for (const auto& [unit, failure] : failures.units) {
    Json reasons = Json::array();
    for (const auto& [job, error, count] : failure.reasons)
      reasons.push_back({{"job", job}, {"error", error}, {"count", count}});
    json["units"].push_back({{"unit", unit},
                             {"stale", failure.stale},
                             {"reasons", std::move(reasons)}});
  }
  for (const auto& [roster, refusals] : failures.refusals) {
    for (const auto& [unit, error] : refusals)
      json["refusals"].push_back({{"unit", unit}, {"error", error}});
  }
  return json;
}

absl::Status WritePage(const fs::path& path, const Failures& failures,
                       const OutFolder& out) {
  ASSIGN_OR_RETURN(PendingFile page, PendingFile::Create(path));
  RETURN_IF_ERROR(page.Append(ReportPageStart()));
  for (const std::string& part : out.Parts()) {
    ASSIGN_OR_RETURN(const Record record, out.Read(part));
    if (record.retired || !record.files.contains(kUnitJson)) continue;
    const std::string json =
        ReadFile(out.PathOf(record, kUnitJson)).value_or("");
    if (!IsReportable(json)) continue;
    RETURN_IF_ERROR(
        page.Append(ReportPageData("unit", json) +
                    ReportPageData("files", JsonText(FilesJson(record, out)))));
  }
  RETURN_IF_ERROR(page.Append(
      ReportPageData("failures", JsonText(FailuresJson(failures)))));
  RETURN_IF_ERROR(page.Append(ReportPageEnd()));
  return page.Commit();
}

}  // namespace

absl::StatusOr<UpdateResult> UpdateReport(bool wanted, const Failures& failures,
                                          const OutFolder& out) {
  RETURN_IF_ERROR(WriteFailures(failures, out));
  Update update{.after = {kReportPart}};
  ASSIGN_OR_RETURN(update.before, out.Read(kReportPart));
  if (!wanted && !out.IsIntact(update.before, kReportFile))
    return UpdateResult();
  ASSIGN_OR_RETURN(Drafts drafts, out.NewDrafts());
  const fs::path draft = drafts.NewPath();
  RETURN_IF_ERROR(BlameOut(WritePage(draft, failures, out)));
  const std::string& digest = update.after.files[kReportFile].digest =
      DigestOfFile(draft);
  if (digest != DigestOfFile(out.root() / kReportFile))
    update.drafts[kReportFile] = draft;
  return Apply(update, out);
}

}  // namespace eyebake
