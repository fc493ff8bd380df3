find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
find_package(Threads REQUIRED)
find_package(yaml-cpp 0.7 REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp) # Named so only from 0.8 on.
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
add_custom_target(build_info
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_info}
          -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake
  BYPRODUCTS ${build_info}
  COMMENT "Noting the commit"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS
     cli/*.cpp common/*.cpp experiment/*.cpp results/*.cpp schedule/*.cpp views/*.cpp worker/*.cpp
     worker/conditions/*.cpp worker/memory/*.cpp worker/proof/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|no_gpu|operator_new)\\.cpp$")
add_library(assay_host STATIC ${sources} ${build_info})
add_dependencies(assay_host build_info)
if(NOT DEFINED CMAKE_UNITY_BUILD) # This halves the time to build it.
  set_target_properties(assay_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
endif()
# Optimising CLI11 would take as long as a third of the rest, to parse one command line.
set_source_files_properties(cli/arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_include_directories(assay_host PUBLIC .)
target_compile_definitions(assay_host PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(assay_host
  PUBLIC assay::sdk fmt::fmt hdf5::hdf5
  PRIVATE Boost::headers CLI11::CLI11 hdf5::hdf5_hl Threads::Threads yaml-cpp::yaml-cpp
          ${CMAKE_DL_LIBS})

if(ASSAY_WITH_CUDA)
  target_sources(assay_host PRIVATE worker/cuda/calibration.cpp worker/cuda/cuda_gpu.cpp
                                    worker/cuda/event_timer.cpp worker/cuda/kernels.cu)
  target_link_libraries(assay_host PRIVATE CUDA::cudart_static)
  find_path(ASSAY_NVTX_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(ASSAY_NVTX_DIR)
    target_include_directories(assay_host SYSTEM PRIVATE ${ASSAY_NVTX_DIR})
    target_compile_definitions(assay_host PRIVATE ASSAY_WITH_NVTX)
  else()
    message(NOTICE "NVTX was not found; profilers will not see a case's steps")
  endif()
else()
  target_sources(assay_host PRIVATE worker/no_gpu.cpp)
endif()

add_executable(runner cli/main.cpp)
target_link_libraries(runner PRIVATE assay_host)
if(NOT ASSAY_SANITIZE) # ASan has its own.
  target_sources(runner PRIVATE worker/operator_new.cpp)
endif()
