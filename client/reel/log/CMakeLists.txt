eyebake_library(battle_log director_plan text)
