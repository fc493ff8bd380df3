find_path(NETCDF_INCLUDE_DIR netcdf.h)
find_library(NETCDF_LIBRARY netcdf)
if(NOT NETCDF_INCLUDE_DIR OR NOT NETCDF_LIBRARY)
  message(NOTICE "netCDF-C was not found; leaving out the xgrid plugin")
  return()
endif()

assay_add_algorithms(xgrid_algorithms
  cuda/primitives.cu
  files/axis_order.cpp
  files/cell_points.cpp
  files/classic_length.cpp
  files/conventions.cpp
  files/coordinates.cpp
  files/esmf_file.cpp
  files/field_choice.cpp
  files/field_reader.cpp
  files/field_writer.cpp
  files/file_batch.cpp
  files/find_grid.cpp
  files/netcdf.cpp
  files/netcdf_writer.cpp
  files/output_grid.cpp
  files/output_layout.cpp
  files/packing.cpp
  files/placement.cpp
  files/read_grid.cpp
  files/read_mosaic.cpp
  files/remap_file.cpp
  files/same_grid.cpp
  files/tiled_variable.cpp
  files/write_mosaic.cpp
  geometry/axis_cells.cpp
  geometry/cube.cpp
  geometry/grid.cpp
  geometry/polygon_cells.cpp
  geometry/seams.cpp
  proof/cell_areas.cpp
  proof/conservation.cpp
  proof/odd_cells.cpp
  proof/overlap_check.cpp
  proof/polar_repair.cpp
  proof/slice_check.cpp
  remap/cpu_remapper.cpp
  remap/cuda_remapper.cu
  remap/stencil.cpp
  remap/test_fields.cpp
  search/all_pairs.cpp
  search/cpu_indexed.cpp
  search/cuda_distances.cu
  search/cuda_indexed.cu
  search/cuda_pairs.cu
  search/cuda_upbound.cu
  search/distances.cpp)
target_include_directories(xgrid_algorithms SYSTEM PUBLIC ${NETCDF_INCLUDE_DIR})
target_link_libraries(xgrid_algorithms PUBLIC ${NETCDF_LIBRARY} PRIVATE OpenMP::OpenMP_CXX)
# The searches agree bit for bit only if no compiler fuses a multiplication and an addition. Loops
# that test for NaN become vectors only without traps, and no vector is passed between libraries.
target_compile_options(xgrid_algorithms PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-Wno-psabi>"
  $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)

assay_add_plugin(xgrid arrays.cpp chunks.cpp edge_choice.cpp history.cpp maps.cpp
                 parameters.cpp plugin.cpp workload.cpp)
target_link_libraries(xgrid PRIVATE xgrid_algorithms)
