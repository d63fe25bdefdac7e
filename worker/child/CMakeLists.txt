eyebake_library(child jobs memory TBB::tbb)
