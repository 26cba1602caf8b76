add_executable(troop-robolectric bridge.cpp main.cpp)
target_link_libraries(troop-robolectric PRIVATE troop_android troop_sim PkgConfig::absl)
add_dependencies(troop-robolectric troop-warden)
target_compile_definitions(troop-robolectric PRIVATE
  JVM_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/../jvm.sh"
  HOSTED_APK="${PROJECT_SOURCE_DIR}/build/downloads/robolectric/app.apk")
