eyebake_library(metrics common prometheus-cpp::core)
