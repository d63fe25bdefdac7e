eyebake_test(import_test ZLIB::ZLIB art import)

# The real programs, on files that Pillow and tests/support write.
eyebake_python_tests()
