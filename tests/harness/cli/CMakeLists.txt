troop_tests(cli troop_android nlohmann_json::nlohmann_json)
add_dependencies(cli_tests troop troop-sim)
