find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
find_package(LibLZMA REQUIRED) # For its CRC, since a plugin may link gigabytes.
find_package(nlohmann_json 3.9 REQUIRED)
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

# A folder of the host, as the target assay_<folder>. It can include only its own headers and those
# of the targets that it links, since each target has an include path with a link to just its folder.
function(add_part folder kind)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/core/([a-z]+/cuda/.*|worker/operator_new\\.cpp|[a-z]+/no_.*)$")
  add_library(assay_${folder} ${kind} ${sources})
  set(path ${CMAKE_CURRENT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${path})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${path}/${folder} SYMBOLIC)
  target_include_directories(assay_${folder} PUBLIC ${path})
  target_link_libraries(assay_${folder} PUBLIC ${ARGN})
  if(NOT DEFINED CMAKE_UNITY_BUILD) # This halves the time to build it.
    set_target_properties(assay_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  endif()
endfunction()

add_part(common STATIC assay::sdk fmt::fmt Boost::headers LibLZMA::LibLZMA Threads::Threads
         ${CMAKE_DL_LIBS})
add_part(protocol STATIC assay_common)
add_part(experiment STATIC assay_protocol nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
add_part(kernels STATIC assay_protocol)
add_part(explain STATIC assay_protocol)
add_part(worker OBJECT assay_explain assay_kernels) # Nothing refers to a probe, so an archive would lose it.
add_part(store STATIC assay_common hdf5::hdf5 hdf5::hdf5_hl)
add_part(compare STATIC assay_store)
add_part(engine STATIC assay_compare assay_experiment)
add_part(views STATIC assay_compare assay_protocol)
add_part(tuning STATIC assay_engine)
add_part(cli OBJECT assay_tuning assay_views assay_worker CLI11::CLI11)

target_sources(assay_common PRIVATE ${build_info})
add_dependencies(assay_common build_info)
# The first changes with every commit. Optimising the second would take as long as a third of the
# rest, to parse one command line.
set_source_files_properties(${build_info} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(cli/arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
# These only direct the work, so the time that it takes to build them matters more than their speed.
foreach(part cli engine experiment explain kernels protocol views)
  target_compile_options(assay_${part} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endforeach()
target_compile_definitions(assay_worker PRIVATE BOOST_DLL_USE_STD_FS)

if(ASSAY_TUNING)
  find_package(Eigen3 NO_MODULE REQUIRED)
  find_package(muparser 2.3 CONFIG REQUIRED)
  add_part(formula MODULE)
  target_link_libraries(assay_formula PRIVATE muparser::muparser)
  set_target_properties(assay_formula PROPERTIES PREFIX "" OUTPUT_NAME formula BUILD_RPATH $ORIGIN/..
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/assay)
  install(TARGETS assay_formula DESTINATION lib/assay)
  add_dependencies(assay_tuning assay_formula)
  target_include_directories(assay_tuning PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include/formula)
  target_link_libraries(assay_tuning PRIVATE Eigen3::Eigen)
else()
  set_property(TARGET assay_tuning PROPERTY SOURCES tuning/no_tuning.cpp)
endif()

if(ASSAY_WITH_CUDA AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8) # From this toolkit alone.
  find_path(ASSAY_CUPTI_DIR cupti_range_profiler.h NO_DEFAULT_PATH
            HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
endif()
if(NOT ASSAY_PROBES)
  set_property(TARGET assay_explain PROPERTY SOURCES explain/no_probes.cpp)
elseif(ASSAY_WITH_CUDA AND ASSAY_CUPTI_DIR)
  target_sources(assay_explain PRIVATE explain/cuda/counting.cpp explain/cuda/cupti.cpp
                                       explain/cuda/metrics.cpp explain/cuda/tracing.cpp)
  target_include_directories(assay_explain SYSTEM PRIVATE ${ASSAY_CUPTI_DIR})
  target_link_libraries(assay_explain PRIVATE CUDA::cudart_static)
else()
  target_sources(assay_explain PRIVATE explain/no_cupti.cpp)
endif()

if(ASSAY_WITH_CUDA)
  target_sources(assay_worker PRIVATE worker/cuda/calibration.cpp worker/cuda/cuda_gpu.cpp
                                      worker/cuda/cuda_module.cpp worker/cuda/event_timer.cpp
                                      worker/cuda/kernels.cu)
  target_link_libraries(assay_worker PRIVATE CUDA::cudart_static)
  find_path(ASSAY_NVTX_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(ASSAY_NVTX_DIR)
    target_include_directories(assay_worker SYSTEM PRIVATE ${ASSAY_NVTX_DIR})
    target_compile_definitions(assay_worker PRIVATE ASSAY_WITH_NVTX)
  else()
    message(NOTICE "NVTX was not found; profilers will not see a case's steps")
  endif()
else()
  target_sources(assay_worker PRIVATE worker/cuda/no_gpu.cpp)
endif()

add_executable(runner)
add_executable(assay::runner ALIAS runner)
target_link_libraries(runner PRIVATE assay_cli assay_worker)
if(ASSAY_SANITIZE) # Or every start relocates the sanitizers' tables.
  target_link_options(runner PRIVATE -no-pie)
else() # ASan has its own.
  target_sources(runner PRIVATE worker/operator_new.cpp)
endif()

# An interpreter cannot load code that ASan watches.
if(ASSAY_PYTHON_WORKER AND NOT ASSAY_SANITIZE)
  set_target_properties(assay_common assay_protocol assay_explain assay_kernels assay_worker
                        PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  add_library(python_worker MODULE python/serve.cpp)
  target_link_libraries(python_worker PRIVATE assay_worker)
  # Its CUDA runtime and its templates must not stand in for those of Python's libraries.
  target_link_options(python_worker PRIVATE
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/python/exports.map)
  set_target_properties(python_worker PROPERTIES PREFIX "" BUILD_RPATH $ORIGIN/..
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/assay)
  add_dependencies(runner python_worker)
  install(TARGETS python_worker DESTINATION lib/assay)
endif()
