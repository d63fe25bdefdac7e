eyebake_engine_library(survey job_io shading)
