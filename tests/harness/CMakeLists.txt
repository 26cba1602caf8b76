troop_tests(harness troop_harness nlohmann_json::nlohmann_json)

add_subdirectory(cli)
