troop_tests(logcat troop_logcat nlohmann_json::nlohmann_json)
