eyebake_test(stage_test import stage)
