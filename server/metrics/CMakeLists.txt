eyebake_control_library(metrics common prometheus-cpp::core)
