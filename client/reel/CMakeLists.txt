eyebake_library(reel battle_log out roster nlohmann_json::nlohmann_json)
eyebake_subdirectories()
