eyebake_test(stereo_test bake art)
