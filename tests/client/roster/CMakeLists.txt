eyebake_test(roster_test import)
