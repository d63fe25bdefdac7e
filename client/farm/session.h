// A farm for the length of one command: a shared one, or one of our own.

#ifndef EYEBAKE_CLIENT_FARM_SESSION_H_
#define EYEBAKE_CLIENT_FARM_SESSION_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "client/farm/embedded_farm.h"
#include "client/farm/farm_client.h"
#include "proto/forward.h"

namespace eyebake {

// "12 of 40 jobs done, 2 running, 1 failed, 9 s left".
std::string ProgressText(const v1::Batch& batch);

class Session {
 public:
  // The farm that `address` names. InvalidArgument if it names none.
  static absl::StatusOr<std::unique_ptr<Session>> Connect(
      const FarmAddress& address);
  // The same, or an embedded farm with its state in `data`.
  static absl::StatusOr<std::unique_ptr<Session>> ConnectOrStart(
      const FarmAddress& address, const std::filesystem::path& data);

  FarmClient& farm() { return farm_; }

  // Shows progress until the batch has ended.
  absl::StatusOr<v1::Batch> Wait(const std::string& batch);

  // Waits for the batch, and hands its files to `take`. If that says DataLoss,
  // the farm bakes what it has lost and `take` is called again. With the
  // batch's `plan`, art that the farm has lost is sent again too.
  absl::StatusOr<v1::Batch> Collect(
      const std::string& batch, const Plan* plan,
      const std::function<absl::Status(const Manifest&)>& take);

 private:
  Session(std::unique_ptr<EmbeddedFarm> embedded, FarmChannel channel);

  const std::unique_ptr<EmbeddedFarm> embedded_;
  FarmClient farm_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FARM_SESSION_H_
