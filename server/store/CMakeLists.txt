eyebake_control_library(store table spdlog::spdlog)
