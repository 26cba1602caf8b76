troop_library(harness
  PUBLIC troop_coverage troop_fuzz troop_imaging
  PRIVATE PkgConfig::absl PkgConfig::re2 PkgConfig::xxhash nlohmann_json::nlohmann_json spdlog::spdlog)

add_subdirectory(api)
add_subdirectory(config)
add_subdirectory(metrics)
add_subdirectory(cli)
