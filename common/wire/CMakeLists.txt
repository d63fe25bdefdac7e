eyebake_library(wire common bake_proto zstd::libzstd_shared)
