eyebake_library(plan farm_proto inspect version wire)
