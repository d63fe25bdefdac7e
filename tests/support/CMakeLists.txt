eyebake_library(test_support common)
set_source_files_properties(scratch.cc PROPERTIES COMPILE_DEFINITIONS
                            EYEBAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
eyebake_subdirectories()
