eyebake_test(text_test text)
