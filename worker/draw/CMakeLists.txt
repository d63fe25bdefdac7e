eyebake_engine_library(draw job_io shading views)
