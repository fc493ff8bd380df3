find_package(PNG QUIET)
if(NOT PNG_FOUND)
  message(NOTICE "libpng was not found; leaving out the voronoi plugin")
  return()
endif()

assay_add_algorithms(voronoi_algorithms
  brute/brute.cu
  check/check.cpp
  check/kd_tree.cpp
  check/nearest_sites.cpp
  grid/cuda_grid.cu
  image/picture.cpp
  image/png.cpp
  sites/generate.cpp
  sites/point_file.cpp
  tiles/cpu_tiles.cpp
  tiles/cuda_tiles.cu)
target_link_libraries(voronoi_algorithms PRIVATE OpenMP::OpenMP_CXX PNG::PNG)

assay_add_plugin(voronoi plugin.cpp)
target_link_libraries(voronoi PRIVATE voronoi_algorithms)

if(ASSAY_SANITIZE) # Unoptimised, its tests take minutes.
  target_compile_options(voronoi_algorithms PRIVATE -O1)
endif()
