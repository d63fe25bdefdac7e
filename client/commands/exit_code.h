#ifndef EYEBAKE_CLIENT_COMMANDS_EXIT_CODE_H_
#define EYEBAKE_CLIENT_COMMANDS_EXIT_CODE_H_

namespace eyebake {

enum class ExitCode {
  kDone = 0,
  kJobsFailed = 1,
  kBadInput = 2,
  kFarmUnavailable = 3,
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_COMMANDS_EXIT_CODE_H_
