eyebake_engine_library(views model absl::int128 Eigen3::Eigen)
