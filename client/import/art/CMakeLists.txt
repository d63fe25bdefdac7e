eyebake_library(source_art codecs formats roster)
