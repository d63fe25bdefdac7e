eyebake_test(vdb_test vdb_export OpenVDB::openvdb)
