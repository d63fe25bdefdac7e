eyebake_library(services farm rpc wire gRPC::grpc++_reflection)
# No code refers to farm.proto's descriptor, but reflection serves it.
target_link_options(services INTERFACE
                    LINKER:--undefined=descriptor_table_proto_2ffarm_2eproto)
