eyebake_library(export
  bake common absl::flat_hash_map meshoptimizer::meshoptimizer
  nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF)
eyebake_subdirectories()
