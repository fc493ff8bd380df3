find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(NOTICE "Catch2 was not found; leaving out the tests")
  return()
endif()

add_subdirectory(fixtures)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp plugins/*.cpp runner/*.cpp support/*.cpp)
set(groups core runner experiments cuckoo)
set(algorithms cuckoo_tables)
if(TARGET voronoi)
  find_package(PNG REQUIRED)
  list(APPEND groups voronoi reference)
  list(APPEND algorithms voronoi_algorithms PNG::PNG)
else()
  list(FILTER sources EXCLUDE REGEX "/tests/plugins/voronoi/")
endif()
if(NOT ASSAY_WITH_CUDA)
  list(FILTER sources EXCLUDE REGEX "_gpu_test\\.cpp$")
endif()
add_executable(assay_tests ${sources})
target_include_directories(assay_tests PRIVATE .)
target_link_libraries(assay_tests PRIVATE assay_host ${algorithms} Catch2::Catch2)
# These call the SDK in this process, with a stand-in for the GPU.
set_source_files_properties(core/plugin_table_test.cpp core/trial_test.cpp
                            PROPERTIES COMPILE_OPTIONS -UASSAY_WITH_CUDA)
# Optimising the tests' own code would double the time to build them, and save none running them.
target_compile_options(assay_tests PRIVATE -O0)
get_property(all_plugins GLOBAL PROPERTY ASSAY_PLUGINS)
add_dependencies(assay_tests runner ${all_plugins})

foreach(group IN LISTS groups)
  add_test(NAME ${group} COMMAND assay_tests "[${group}]~[gpu]")
  set_tests_properties(${group} PROPERTIES
                       SKIP_REGULAR_EXPRESSION "SKIPPED: " FAIL_REGULAR_EXPRESSION "No tests ran")
endforeach()
if(ASSAY_WITH_CUDA)
  add_test(NAME gpu COMMAND assay_tests "[gpu]")
  set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: no GPU" RUN_SERIAL ON)
endif()

add_test(NAME readers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/readers/run $<TARGET_FILE:runner>)
set_tests_properties(readers PROPERTIES SKIP_RETURN_CODE 77)
