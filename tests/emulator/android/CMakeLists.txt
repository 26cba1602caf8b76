add_subdirectory(agent)
add_subdirectory(apk)
add_subdirectory(logcat)
add_subdirectory(robolectric)

troop_tests(android troop_android nlohmann_json::nlohmann_json PkgConfig::absl PkgConfig::re2)
add_dependencies(android_tests troop-sim)

add_subdirectory(phone)
