troop_tests(fuzz troop_fuzz)
