eyebake_test(plan_test plan)
