eyebake_library(export vdb_export gltf job_io absl::flat_hash_map
                meshoptimizer::meshoptimizer)
eyebake_subdirectories()
