eyebake_test(model_test model)
