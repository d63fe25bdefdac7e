eyebake_library(daemon common absl::time spdlog::spdlog)
