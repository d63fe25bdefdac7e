eyebake_control_library(roster text tomlplusplus::tomlplusplus)
