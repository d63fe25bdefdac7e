eyebake_library(source_art formats roster)
