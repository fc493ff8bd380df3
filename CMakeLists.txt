cmake_minimum_required(VERSION 3.25)
project(assay VERSION 0.1.0 LANGUAGES C CXX)

option(ASSAY_HOST "Build the runner and the plugins, not just offer the SDK" ${PROJECT_IS_TOP_LEVEL})
option(ASSAY_TESTS "Build the tests if Catch2 is found" ${PROJECT_IS_TOP_LEVEL})
option(ASSAY_PYTHON_WORKER "Build the library through which Python plugins run" ON)
option(ASSAY_PROBES "Build the probes behind --explain" ON)
option(ASSAY_TUNING "Build the searches of experiments with `tune`" ON)
option(ASSAY_STUDIO "Build the studio if cpp-httplib is found" ON)
option(ASSAY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/AssayPlugin.cmake)
_assay_import_sdk(${PROJECT_SOURCE_DIR}/core/sdk)
file(GLOB exports CONFIGURE_DEPENDS plugins/*/export.cmake)
foreach(export IN LISTS exports)
  cmake_path(REPLACE_FILENAME export include OUTPUT_VARIABLE _assay_headers)
  include(${export})
endforeach()
# A plugin project works as a folder of this one too: its find_package(assay) has nothing to do.
include(CMakePackageConfigHelpers)
file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/assay-config.cmake)
write_basic_package_version_file(${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/assay-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
if(NOT ASSAY_HOST)
  return()
endif()

include(cmake/Compilers.cmake)

# build/bin has the layout of a bundle: programs find plugins/ and ../experiments from their own path.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/plugins)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/experiments ${PROJECT_BINARY_DIR}/experiments SYMBOLIC)

# A bundle keeps its libraries in ../lib. Unlike RUNPATH, a program's RPATH also serves those
# libraries' own dependencies, and the plugins'.
set(CMAKE_BUILD_RPATH $ORIGIN/../lib)
add_link_options(LINKER:--disable-new-dtags)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # For libraries outside the system's folders, as conda's.

find_package(OpenMP REQUIRED COMPONENTS CXX)

add_subdirectory(core)
if(ASSAY_STUDIO)
  add_subdirectory(studio)
endif()

file(GLOB plugin_lists CONFIGURE_DEPENDS plugins/*/CMakeLists.txt)
foreach(plugin_list IN LISTS plugin_lists)
  cmake_path(GET plugin_list PARENT_PATH plugin_folder)
  # With code for many GPUs, our own kernels would otherwise double the size of a bundle.
  list(LENGTH CMAKE_CUDA_ARCHITECTURES architectures)
  if(architectures GREATER 2 AND plugin_folder MATCHES "/(boids|cnn|cuckoo|voronoi|xgrid)$")
    set(_assay_saves_space ON)
  endif()
  add_subdirectory(${plugin_folder})
  unset(_assay_saves_space)
endforeach()

# The runner and its plugins, without the tests.
get_property(shipped_plugins GLOBAL PROPERTY ASSAY_PLUGINS)
add_custom_target(product DEPENDS runner ${shipped_plugins})
list(JOIN shipped_plugins "\n" lines)
file(WRITE ${PROJECT_BINARY_DIR}/plugins.txt "${lines}\n") # For ./dev run, which builds only some.
if(TARGET studio)
  add_dependencies(product studio)
endif()
include(cmake/Install.cmake)

if(ASSAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

add_custom_target(bundle
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
          -P ${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake
  VERBATIM)
add_dependencies(bundle product)
if(TARGET assay_tests)
  add_dependencies(bundle assay_tests)
endif()
