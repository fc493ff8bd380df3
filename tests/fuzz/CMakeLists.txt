# With ASSAY_FUZZ this is a libFuzzer program, which `run` builds. Otherwise it only replays the seeds.
add_executable(fuzz entry.cpp grid_target.cpp host_targets.cpp plugin_targets.cpp)
set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(fuzz PRIVATE ASSAY_PREFIX="${PROJECT_BINARY_DIR}")
target_include_directories(fuzz PRIVATE ..)
target_link_libraries(fuzz PRIVATE assay_tuning boids_algorithms cnn_algorithms
                                   cuckoo_algorithms voronoi_algorithms xgrid_algorithms)
if(ASSAY_FUZZ)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  target_sources(fuzz PRIVATE replay.cpp)
  target_compile_options(fuzz PRIVATE -O0)
  add_test(NAME fuzz_seeds COMMAND fuzz ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
endif()
