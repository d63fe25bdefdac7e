eyebake_library(game formats job_io views)
