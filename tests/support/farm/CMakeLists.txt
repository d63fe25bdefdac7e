eyebake_library(test_farm farm test_support)
target_compile_options(test_farm PRIVATE -O0)
