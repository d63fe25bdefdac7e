eyebake_test(reconstruct_test reconstruct draw art)
