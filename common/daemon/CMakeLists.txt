eyebake_control_library(daemon common absl::time spdlog::spdlog)
