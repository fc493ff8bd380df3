find_package(FastFloat QUIET)
if(NOT FastFloat_FOUND)
  message(NOTICE "fast_float was not found; leaving out the cnn plugin")
  return()
endif()

assay_add_algorithms(cnn_algorithms
  exact_scores.cpp
  files/expected_scores.cpp
  files/image_reader.cpp
  files/line_reader.cpp
  files/network_file.cpp
  files/number_row.cpp
  fused/cpu_fused.cpp
  fused/cuda_fused.cu
  fused/plan.cpp
  fused/shares.cpp
  host_feed.cu
  layers/cpu_serial.cpp
  layers/cuda_layers.cu)
target_link_libraries(cnn_algorithms PUBLIC OpenMP::OpenMP_CXX PRIVATE FastFloat::fast_float)
set_source_files_properties(fused/cpu_fused.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
# It recovers each rounding error, which fusing would change. Unoptimised, its tests take minutes.
set_source_files_properties(exact_scores.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-O3")

assay_add_plugin(cnn steps.cpp plugin.cpp)
# The images must be the same on a CPU that can fuse and on one that cannot.
target_compile_options(cnn PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
target_link_libraries(cnn PRIVATE cnn_algorithms)
