eyebake_control_library(farm access schedule store)
