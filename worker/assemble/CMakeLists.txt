eyebake_library(assemble export)
