eyebake_library(cli inspect commands CLI11::CLI11)
# Parsing flags is not worth the optimiser's time.
target_compile_options(cli PRIVATE -O0)
