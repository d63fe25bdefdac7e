eyebake_library(jobs bake export farm_proto film game_export vdb_export wire)
