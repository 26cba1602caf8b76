find_package(benchmark REQUIRED)

troop_sources(sources)
add_executable(troop-microbench ${sources})
target_compile_definitions(troop-microbench PRIVATE TROOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(troop-microbench PRIVATE
  troop_harness benchmark::benchmark_main PkgConfig::ffmpeg PkgConfig::pango PkgConfig::turbojpeg
  PkgConfig::xxhash yuv)
