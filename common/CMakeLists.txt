eyebake_library(common
  absl::status absl::statusor absl::strings fmt::fmt glm::glm OpenSSL::Crypto
  PkgConfig::spng PkgConfig::stb ${UNISTRING_LIBRARY})
eyebake_subdirectories()
set_source_files_properties(sprite.cc PROPERTIES COMPILE_OPTIONS -O3)
