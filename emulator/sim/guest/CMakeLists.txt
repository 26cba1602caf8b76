troop_library(sim_guest PUBLIC troop_sim_model PRIVATE PkgConfig::re2)
