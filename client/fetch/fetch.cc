#include "client/fetch/fetch.h"

#include <algorithm>
#include <set>
#include <utility>

#include "client/fetch/delivery.h"
#include "client/fetch/download.h"
#include "client/fetch/report_file.h"
#include "common/names.h"
#include "common/status.h"
#include "common/wire/ports.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

// Whole folders with about as many are listed in memory, and asked for at once.
constexpr int kFilesAtOnce = 250;
constexpr char kKept[] = "a job failed, so its earlier bake is kept";
constexpr char kInTheWay[] =
    "a file is in the way, so none of its folder is updated";
constexpr char kNotFinished[] =
    "the batch ended before this unit was finished; the bake's output says why";

class Fetcher {
 public:
  Fetcher(const OutFolder& out, v1::Origin origin, FarmClient& farm,
          Drafts drafts)
      : out_(out),
        origin_(std::move(origin)),
        farm_(farm),
        drafts_(std::move(drafts)) {}

  absl::StatusOr<Fetched> Run(const FetchRequest& request,
                              const Manifest& manifest) && {
    ASSIGN_OR_RETURN(failed_, AskForFailures(farm_, request.batch));
    is_preview_ = request.preview;
    has_report_ = request.report && !failed_.empty();
    RETURN_IF_ERROR(RetireMissingUnits());
    for (const auto& [unit, source] : origin_.sources()) unlisted_.insert(unit);
    absl::Status status;
    for (const Manifest::File& file : manifest.files) {
      if (status.ok()) status = Add(file);
    }
    if (status.ok()) status = DeliverAll();
    if (status.ok()) {
      for (const std::string& unit : unlisted_) NoteStale(unit);
    }
    // Whatever has failed, the report must show what has been delivered.
    const absl::StatusOr<UpdateResult> report =
        UpdateReport(has_report_, AllFailures(), out_);
    RETURN_IF_ERROR(status);
    RETURN_IF_ERROR(report.status());
    RETURN_IF_ERROR(losses_);
    for (const std::string& unit : unlisted_) {
      if (std::error_code ignored;
          IsContainedPath(unit) &&
          fs::exists(out_.root() / unit / kUnitJson, ignored)) {
        fetched_.warnings.push_back(fmt::format("{}: {}", unit, kKept));
      }
    }
    std::ranges::copy(report->objections,
                      std::back_inserter(fetched_.objections));
    if (has_report_ && report->applied)
      fetched_.report = out_.root() / kReportFile;
    return std::move(fetched_);
  }

 private:
  // Of a folder that does not get what the batch was to make.
  void NoteStale(const std::string& part) {
    UnitFailure& failure = failed_[part];
    failure.stale = true;
    if (failure.reasons.empty()) failure.reasons = {{.error = kNotFinished}};
  }

  // The batch's own, and what earlier ones left of other units.
  Failures AllFailures() const {
    Failures all = ReadFailures(out_);
    all.refusals.erase(origin_.roster());
    std::erase_if(all.units, [&](const auto& entry) {
      const auto& [unit, failure] = entry;
      return delivered_.contains(unit) ||
             (origin_.whole() && failure.roster == origin_.roster() &&
              !origin_.sources().contains(unit));
    });
    for (const auto& [unit, failure] : failed_)
      (all.units[unit] = failure).roster = origin_.roster();
    return all;
  }

  // Their files stay, since a game may still use them.
  absl::Status RetireMissingUnits() {
    if (!origin_.whole()) return absl::OkStatus();
    for (const std::string& part : out_.Parts()) {
      ASSIGN_OR_RETURN(Record record, out_.Read(part));
      if (record.roster != origin_.roster() || part == port::kGameFolder)
        continue;
      const bool retired = !origin_.sources().contains(record.part);
      if (std::exchange(record.retired, retired) != retired)
        RETURN_IF_ERROR(out_.Write(record));
      if (std::error_code ignored;
          retired && fs::exists(out_.root() / part, ignored)) {
        fetched_.warnings.push_back(
            fmt::format("{}: the roster no longer has this unit, so it is not "
                        "in the report; delete {} if nothing needs it",
                        record.part, (out_.root() / part).native()));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Add(const Manifest::File& file) {
    if (waiting_.empty() || waiting_.back().part() != file.folder) {
      if (listed_ >= kFilesAtOnce) RETURN_IF_ERROR(DeliverAll());
      Update& update = waiting_.emplace_back().update;
      ASSIGN_OR_RETURN(update.before, out_.Read(file.folder));
      update.after = {file.folder, origin_.roster()};
      waiting_.back().is_preview = is_preview_;
      unlisted_.erase(file.folder);
    }
    ++listed_;
    Delivery& delivery = waiting_.back();
    Update& update = delivery.update;
    update.after.files[file.name].digest = file.blob.digest.hex();
    if (file.partial) delivery.partial_files.insert(file.name);
    const fs::path path = out_.PathOf(update.after, file.name);
    std::error_code ignored;
    if (std::cmp_not_equal(fs::file_size(path, ignored), file.blob.size) ||
        DigestOfFile(path) != file.blob.digest.hex()) {
      blobs_.push_back(file.blob);
      paths_.push_back(update.drafts[file.name] = drafts_.NewPath());
    }
    return absl::OkStatus();
  }

  absl::Status DeliverAll() {
    listed_ = 0;
    absl::Status status = DownloadFiles(std::exchange(blobs_, {}),
                                        std::exchange(paths_, {}), farm_);
    if (!status.ok() && !absl::IsDataLoss(status)) return status;
    losses_.Update(status);
    for (Delivery& delivery : std::exchange(waiting_, {})) {
      const bool arrived =
          std::ranges::all_of(delivery.update.drafts, [](const auto& entry) {
            std::error_code ignored;
            return fs::exists(entry.second, ignored);
          });
      if (arrived) RETURN_IF_ERROR(Deliver(delivery));
    }
    return absl::OkStatus();
  }

  absl::Status Deliver(Delivery& delivery) {
    const std::string& part = delivery.part();
    const bool is_game = part == port::kGameFolder;
    const bool is_assembled = delivery.update.after.files.contains(kUnitJson);
    const auto files = std::ranges::count_if(
        delivery.update.after.files, [](const auto& entry) {
          return !entry.first.ends_with(port::kWarningsSuffix);
        });
    const bool has_report = delivery.update.after.files.contains(kArtSheet);
    const auto source = origin_.sources().find(part);
    ASSIGN_OR_RETURN(
        const bool is_better,
        is_game
            ? MergeGame(delivery, origin_, out_, drafts_)
            : MergeUnit(delivery,
                        source != origin_.sources().end() ? source->second : "",
                        out_, drafts_));
    const auto tell = [&](const std::vector<std::string>& texts,
                          std::vector<std::string>& list) {
      for (const std::string& text : texts)
        list.push_back(fmt::format("{}: {}", part, text));
    };
    if (!is_better) {
      tell({kKept}, fetched_.warnings);
      NoteStale(part);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const int copies,
                     AddScriptCopies(delivery, out_, drafts_));
    ASSIGN_OR_RETURN(const UpdateResult result, Apply(delivery.update, out_));
    std::ranges::copy(result.objections,
                      std::back_inserter(fetched_.objections));
    if (!result.applied) {
      tell({kInTheWay}, fetched_.warnings);
      failed_[part].reasons.push_back(
          {.error = fmt::format("{}; the bake's output names it, and `--force` "
                                "replaces it",
                                kInTheWay)});
      NoteStale(part);
      return absl::OkStatus();
    }
    tell(delivery.warnings, fetched_.warnings);
    tell(delivery.notes, fetched_.notes);
    fetched_.files += static_cast<int>(files) + copies;
    delivered_.insert(part);
    if (!is_assembled && !is_game) NoteStale(part);
    has_report_ |= has_report;
    if (is_assembled) fetched_.units.push_back(part);
    return absl::OkStatus();
  }

  const OutFolder& out_;
  const v1::Origin origin_;
  FarmClient& farm_;
  Drafts drafts_;

  // The folders that have been listed, and what they need from the farm.
  std::vector<Delivery> waiting_;
  int listed_ = 0;
  std::vector<BlobRef> blobs_;
  std::vector<fs::path> paths_;

  // The units of which no file has come.
  std::set<std::string> unlisted_;
  std::set<std::string> delivered_;
  std::map<std::string, UnitFailure> failed_;
  bool has_report_ = false;
  bool is_preview_ = false;
  absl::Status losses_;
  Fetched fetched_;
};

}  // namespace

absl::StatusOr<Fetched> FetchInto(const FetchRequest& request,
                                  const Manifest& manifest, FarmClient& farm) {
  v1::Origin origin;
  origin.ParseFromString(manifest.origin);
  ASSIGN_OR_RETURN(
      const OutFolder out,
      OutFolder::Open({request.root,
                       request.force,
                       {origin.inputs().begin(), origin.inputs().end()}}));
  ASSIGN_OR_RETURN(Drafts drafts, out.NewDrafts());
  return Fetcher(out, std::move(origin), farm, std::move(drafts))
      .Run(request, manifest);
}

absl::Status ReportRefusal(const fs::path& root, const fs::path& roster,
                           std::vector<Refusal> refusals) {
  if (std::error_code ignored; !fs::exists(root / kReportFile, ignored) ||
                               !fs::exists(root / kRecordsFolder, ignored) ||
                               !fs::is_regular_file(roster, ignored)) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const OutFolder out, OutFolder::Open({root}));
  const uint64_t key = PathKey(roster);
  const bool has_baked_here =
      std::ranges::any_of(out.Parts(), [&](const std::string& part) {
        return out.Read(part).value_or(Record()).roster == key;
      });
  if (!has_baked_here) return absl::OkStatus();
  Failures failures = ReadFailures(out);
  failures.refusals[key] = std::move(refusals);
  return UpdateReport(/*wanted=*/false, failures, out).status();
}

}  // namespace eyebake
