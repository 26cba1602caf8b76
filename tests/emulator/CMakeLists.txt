add_subdirectory(android)
add_subdirectory(chromium)
add_subdirectory(sim)
