eyebake_test(server_test disk_fault services test_farm)
