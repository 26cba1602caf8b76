troop_tests(coverage troop_coverage)
