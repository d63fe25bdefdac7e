eyebake_library(services farm rpc gRPC::grpc++_reflection)
