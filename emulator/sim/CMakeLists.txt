# Its threads hand over inside gRPC, where ThreadSanitizer cannot follow them.
add_compile_options(-fno-sanitize=thread)
add_link_options(-fno-sanitize=thread)

# The simulator shares no code with troop's client, so that neither confirms the other's mistakes.
add_subdirectory(model)
add_subdirectory(apps)
add_subdirectory(paint)
add_subdirectory(guest)
add_subdirectory(wire)

troop_library(sim PUBLIC troop_sim_apps troop_sim_wire)

add_executable(troop-sim main.cpp)
target_link_libraries(troop-sim PRIVATE troop_sim)
