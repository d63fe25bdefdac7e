eyebake_test(model_test art formats model)
