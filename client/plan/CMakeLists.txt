eyebake_library(plan absl::synchronization farm_proto inspect version wire)
