eyebake_control_library(rpc common farm_grpc absl::synchronization absl::time
                        json)
