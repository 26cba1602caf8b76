troop_tests(agent)
