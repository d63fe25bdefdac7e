eyebake_engine_library(cameras job_io views Eigen3::Eigen)
