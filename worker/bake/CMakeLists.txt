eyebake_library(bake common absl::flat_hash_map hwy::hwy TBB::tbb)

# The subfolders call one another freely, so they are one library.
file(GLOB_RECURSE parts CONFIGURE_DEPENDS *.cc)
target_sources(bake PRIVATE ${parts})
