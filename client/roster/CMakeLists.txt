eyebake_library(roster text tomlplusplus::tomlplusplus)
