troop_tests(imaging troop_imaging PkgConfig::ffmpeg PkgConfig::pango PkgConfig::turbojpeg yuv)
