eyebake_control_library(plan farm_proto film_script import version)
eyebake_stage(import plan)
