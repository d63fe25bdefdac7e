eyebake_control_library(out text)
