eyebake_control_library(jobs assemble cameras correct draw export farm_proto
                        film game reconstruct survey)

# The stages' names are those of the kinds of job.
eyebake_stage(calibrate cameras)
eyebake_stage(reconstruct reconstruct)
eyebake_stage(survey survey)
eyebake_stage(correct correct)
eyebake_stage(draw draw)
eyebake_stage(export export)
eyebake_stage(assemble assemble)
eyebake_stage(game_file game)
eyebake_stage(shot film)
