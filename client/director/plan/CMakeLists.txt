eyebake_library(director_plan director fmt::fmt glm::glm)
