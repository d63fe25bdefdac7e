eyebake_library(farm access schedule store)
