eyebake_library(store table spdlog::spdlog)
