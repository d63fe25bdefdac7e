eyebake_test(reconstruct_test reconstruct draw art)
# Each file has a tilt and a figure of its own, under the same names.
set_target_properties(reconstruct_test PROPERTIES UNITY_BUILD OFF)
