eyebake_library(film film_script job_io meshoptimizer::meshoptimizer)
# The loops over a row of pixels are vectorised only at this level.
target_compile_options(film PRIVATE -O3)
