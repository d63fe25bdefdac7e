eyebake_engine_library(shading model)
