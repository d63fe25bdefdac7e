eyebake_library(game_export bake formats)
