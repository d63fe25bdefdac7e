eyebake_test(calibrate_test bake art)
