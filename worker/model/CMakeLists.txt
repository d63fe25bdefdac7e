eyebake_engine_library(model common hwy::hwy TBB::tbb)
