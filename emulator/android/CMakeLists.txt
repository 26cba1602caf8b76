add_subdirectory(logcat)
add_subdirectory(proto)

# Debian keeps AOSP's libraries in folders of their own, with no pkg-config files.
find_path(AOSP_HEADERS androidfw/ResourceTypes.h PATH_SUFFIXES android REQUIRED)
find_library(AOSP_ANDROIDFW androidfw PATH_SUFFIXES android REQUIRED)
find_library(AOSP_UTILS utils PATH_SUFFIXES android REQUIRED)

troop_library(android
  PUBLIC troop_emulator troop_logcat
  PRIVATE troop_proto PkgConfig::absl PkgConfig::re2 PkgConfig::zip spdlog::spdlog
          ${AOSP_ANDROIDFW} ${AOSP_UTILS})
troop_embed(troop_android AgentDex agent/troop-agent.dex)
set_source_files_properties(apk.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${AOSP_HEADERS}")
