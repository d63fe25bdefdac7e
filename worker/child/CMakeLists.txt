eyebake_control_library(child jobs memory TBB::tbb)
# Inlined into the other files, its operator delete would seem to mismatch.
set_source_files_properties(peak_meter.cc PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
