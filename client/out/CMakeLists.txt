eyebake_library(out text)
