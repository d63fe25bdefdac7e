eyebake_engine_library(model common hwy::hwy TBB::tbb)
eyebake_simd_sources(raster.cc)
