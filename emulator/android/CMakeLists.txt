add_subdirectory(logcat)
add_subdirectory(proto)
