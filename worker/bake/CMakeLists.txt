eyebake_library(bake common absl::flat_hash_map absl::int128 Eigen3::Eigen
                hwy::hwy TBB::tbb)

# The subfolders call one another freely, so they are one library.
file(GLOB_RECURSE parts CONFIGURE_DEPENDS *.cc)
target_sources(bake PRIVATE ${parts})

# Neither flag changes a result: they let the loops over pixels be vectorised.
if(NOT EYEBAKE_SANITIZE)
  target_compile_options(bake PRIVATE $<$<CONFIG:Release>:-O3>
                                      -fno-trapping-math)
endif()
