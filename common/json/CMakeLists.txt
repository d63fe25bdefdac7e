eyebake_library(json common nlohmann_json::nlohmann_json)
