eyebake_test(cameras_test cameras art)
