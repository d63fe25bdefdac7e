eyebake_library(battle_log director_plan text nlohmann_json::nlohmann_json)
