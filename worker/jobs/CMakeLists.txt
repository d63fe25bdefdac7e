eyebake_library(jobs assemble cameras draw export farm_proto film game
                reconstruct)

# The stages' names are those of the kinds of job.
eyebake_stage(calibrate cameras)
eyebake_stage(reconstruct reconstruct)
eyebake_stage(draw draw)
eyebake_stage(export export)
eyebake_stage(assemble assemble)
eyebake_stage(game_file game)
eyebake_stage(shot film)
