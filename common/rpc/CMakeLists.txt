eyebake_library(rpc common farm_grpc absl::time nlohmann_json::nlohmann_json)
