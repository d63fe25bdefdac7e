eyebake_library(vdb_export shading OpenVDB::openvdb)
set_source_files_properties(level_set.cc PROPERTIES COMPILE_OPTIONS -O3)
