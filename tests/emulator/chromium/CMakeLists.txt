troop_tests(chromium troop_chromium PkgConfig::turbojpeg)
