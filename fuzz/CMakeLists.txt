troop_library(fuzz PUBLIC troop_emulator PRIVATE PkgConfig::re2)
