eyebake_engine_library(export vdb_export job_io absl::flat_hash_map
                       meshoptimizer::meshoptimizer)
eyebake_subdirectories()
