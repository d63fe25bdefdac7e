eyebake_library(schedule table spdlog::spdlog)
