eyebake_test(jobs_test jobs)
