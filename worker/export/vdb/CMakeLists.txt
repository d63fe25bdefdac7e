eyebake_library(vdb_export shading OpenVDB::openvdb)
