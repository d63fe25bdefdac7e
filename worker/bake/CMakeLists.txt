eyebake_library(bake common hwy::hwy TBB::tbb)
