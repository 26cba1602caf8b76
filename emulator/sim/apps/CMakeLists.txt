troop_library(sim_apps PUBLIC troop_sim_model)

# Blueprints are tables that are read once, and slow to optimise.
set_source_files_properties(demo.cpp seeded.cpp PROPERTIES COMPILE_OPTIONS -O0)
