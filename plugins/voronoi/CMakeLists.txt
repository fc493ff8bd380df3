find_package(PNG QUIET)
if(NOT PNG_FOUND)
  message(NOTICE "libpng was not found; leaving out the voronoi plugin")
  return()
endif()

assay_add_algorithms(voronoi_algorithms
  brute/brute.cpp
  brute/brute.cu
  check/check.cpp
  check/kd_tree.cpp
  check/nearest_sites.cpp
  check/real_check.cpp
  grid/cuda_grid.cu
  image/picture.cpp
  image/png.cpp
  real/cpu_real_tiles.cpp
  real/cpu_tree.cpp
  real/cuda_real_tiles.cu
  real/cuda_tree.cu
  rows/cpu_rows.cpp
  rows/cuda_rows.cu
  sites/generate.cpp
  sites/placement.cpp
  sites/point_file.cpp
  tiles/cpu_tiles.cpp
  tiles/cuda_off_map.cu
  tiles/cuda_tiles.cu)
target_link_libraries(voronoi_algorithms PRIVATE OpenMP::OpenMP_CXX PNG::PNG)
# Lets square roots be vectorised.
target_compile_options(voronoi_algorithms PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>)

assay_add_plugin(voronoi plugin.cpp workload.cpp)
target_link_libraries(voronoi PRIVATE voronoi_algorithms)

if(ASSAY_SANITIZE) # Unoptimised, its tests take minutes.
  target_compile_options(voronoi_algorithms PRIVATE -O1)
endif()
