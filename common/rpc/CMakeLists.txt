eyebake_library(rpc common farm_grpc absl::time json)
