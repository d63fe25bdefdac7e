eyebake_library(job_io model wire)
