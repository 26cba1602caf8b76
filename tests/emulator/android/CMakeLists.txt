add_subdirectory(agent)
add_subdirectory(logcat)
