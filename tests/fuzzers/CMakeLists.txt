troop_sources(sources)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
# These belong to programs, so no library has them.
list(APPEND sources
  ../emulator/android/apk/workshop.cpp
  ../emulator/android/servers.cpp
  ../../harness/cli/flag_values.cpp
  ../../harness/cli/monkey/flag_table.cpp
  ../../harness/cli/monkey/flags.cpp
  ../../harness/cli/rule_flags.cpp
  ../../harness/cli/shard_flags.cpp)
add_library(troop_fuzzers STATIC ${sources})
target_link_libraries(troop_fuzzers PUBLIC
  troop_android troop_api troop_chromium troop_config troop_metrics troop_testing troop_vnc
  PkgConfig::absl PkgConfig::deflate PkgConfig::ffmpeg PkgConfig::re2 PkgConfig::zip
  nlohmann_json::nlohmann_json spdlog::spdlog)

add_library(troop_fuzzer_main OBJECT main.cpp)
target_link_libraries(troop_fuzzer_main PUBLIC troop_fuzzers)

if(TROOP_LIBFUZZER)
  add_executable(troop-fuzzer)
  target_link_libraries(troop-fuzzer PRIVATE -fsanitize=fuzzer troop_fuzzer_main)
else()
  add_executable(fuzzers_tests crashes_test.cpp)
  target_link_libraries(fuzzers_tests PRIVATE troop_fuzzers)
  gtest_discover_tests(fuzzers_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS fuzzers TIMEOUT 120)
endif()
