eyebake_library(console roster)
