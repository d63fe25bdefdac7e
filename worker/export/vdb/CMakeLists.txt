eyebake_library(vdb_export bake OpenVDB::openvdb)
