add_subdirectory(bridge)
