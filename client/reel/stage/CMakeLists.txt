eyebake_library(stage battle_log film_script sound source_art)
