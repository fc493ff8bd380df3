assay_add_algorithms(boids_algorithms
  baseline/cpu_naive.cpp
  baseline/cuda_grids.cu
  baseline/cuda_naive.cu
  chains/cuda_chains.cu
  lattice.cpp
  proof/inspect.cpp
  proof/logbook.cpp
  proof/reference.cpp
  rows/cpu_rows.cpp
  rows/cuda_rows.cu
  rows/host_bins.cpp
  rows/row_grid.cpp
  rules.cpp
  start/random_flock.cpp
  start/state_file.cpp)
target_link_libraries(boids_algorithms PRIVATE OpenMP::OpenMP_CXX)
# The solvers agree bit for bit only if no compiler fuses a multiplication and an addition unasked.
target_compile_options(boids_algorithms PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno>"
  $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)

assay_add_plugin(boids plugin.cpp workload.cpp)
target_link_libraries(boids PRIVATE boids_algorithms)

find_package(GIF 5.1 QUIET)
if(GIF_FOUND)
  target_sources(boids PRIVATE animation/gif.cpp animation/scene.cpp)
  target_compile_definitions(boids PRIVATE ASSAY_WITH_GIF)
  target_link_libraries(boids PRIVATE GIF::GIF)
else()
  message(NOTICE "giflib was not found; the boids plugin will not write animations")
endif()

if(ASSAY_SANITIZE) # Unoptimised, its tests take minutes.
  target_compile_options(boids_algorithms PRIVATE -O1)
endif()
