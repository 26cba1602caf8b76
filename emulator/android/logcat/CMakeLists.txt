troop_library(logcat PUBLIC troop_emulator PRIVATE PkgConfig::absl)
