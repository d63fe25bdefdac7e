eyebake_test(views_test bake art)
