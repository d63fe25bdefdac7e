eyebake_library(assemble glb_export job_io)
eyebake_subdirectories()
