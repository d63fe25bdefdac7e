eyebake_test(views_test views art)
