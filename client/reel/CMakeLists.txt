eyebake_library(reel battle_log roster nlohmann_json::nlohmann_json)
eyebake_subdirectories()
