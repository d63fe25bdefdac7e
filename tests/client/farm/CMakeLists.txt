eyebake_test(farm_client_test absl::time)
