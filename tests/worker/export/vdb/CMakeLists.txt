eyebake_test(vdb_test vdb OpenVDB::openvdb)
