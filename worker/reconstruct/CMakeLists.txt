eyebake_engine_library(reconstruct cameras absl::flat_hash_map)

# Its subfolders are parts of this one library.
file(GLOB parts CONFIGURE_DEPENDS */*.cc)
target_sources(reconstruct PRIVATE ${parts})
set_property(TARGET reconstruct APPEND PROPERTY EYEBAKE_FILES
             worker/reconstruct/*/*)
