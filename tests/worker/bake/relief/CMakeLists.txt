eyebake_test(relief_test bake art)
