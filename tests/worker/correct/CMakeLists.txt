eyebake_test(correct_test correct art)
