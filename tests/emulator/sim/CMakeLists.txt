troop_tests(sim troop_sim_apps)
add_dependencies(sim_tests troop-sim)
