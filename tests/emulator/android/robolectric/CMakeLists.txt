add_subdirectory(bridge)

troop_tests(robolectric troop_android nlohmann_json::nlohmann_json)
add_dependencies(robolectric_tests troop troop-robolectric)
