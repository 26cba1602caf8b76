troop_library(coverage PUBLIC troop_emulator PRIVATE PkgConfig::xxhash TBB::tbb)
