# The SDK's targets and commands, for this project and for those of plugin authors.
#
#   assay_add_plugin(<target> <source>... [CUDA_OPTIONAL <source>...])
#   assay_add_algorithms(<target> <source>... [CUDA_OPTIONAL <source>...])
#
# Without nvcc, .cu files are left out, or compiled as C++ if they follow CUDA_OPTIONAL.
cmake_policy(VERSION 3.25)

set_property(GLOBAL PROPERTY ASSAY_CMAKE_DIR ${CMAKE_CURRENT_LIST_DIR})
include(${CMAKE_CURRENT_LIST_DIR}/AssayFlags.cmake)

function(_assay_import_sdk sdk_headers)
  add_library(assay::sdk INTERFACE IMPORTED GLOBAL)
  # Not as system headers, which would hide the warnings in a plugin's use of them.
  set_target_properties(assay::sdk PROPERTIES SYSTEM OFF)
  target_include_directories(assay::sdk INTERFACE ${sdk_headers})
  target_compile_features(assay::sdk INTERFACE cxx_std_20)
  if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12's does not know that nvcc has C++20.
    target_compile_options(assay::sdk INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  else()
    target_compile_features(assay::sdk INTERFACE cuda_std_20)
  endif()
endfunction()

# For a plugin's export.cmake: headers of its own that other projects may use, as assay::<name>.
function(_assay_import_headers name)
  add_library(assay::${name} INTERFACE IMPORTED GLOBAL)
  set_target_properties(assay::${name} PROPERTIES SYSTEM OFF)
  target_include_directories(assay::${name} INTERFACE ${_assay_headers})
  target_link_libraries(assay::${name} INTERFACE assay::sdk)
endfunction()

# A language can be enabled only at file scope, which is why the commands are macros.
macro(_assay_find_cuda_for)
  if(NOT DEFINED ASSAY_WITH_CUDA AND "${ARGN}" MATCHES "\\.cu(;|$)")
    get_property(_assay_cmake_dir GLOBAL PROPERTY ASSAY_CMAKE_DIR)
    include(${_assay_cmake_dir}/AssayCuda.cmake)
  endif()
endmacro()

function(_assay_add_library target kind)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" CUDA_OPTIONAL)
  set(sources ${given_UNPARSED_ARGUMENTS})
  if(NOT ASSAY_WITH_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
    set_source_files_properties(${given_CUDA_OPTIONAL} PROPERTIES LANGUAGE CXX)
  endif()
  list(APPEND sources ${given_CUDA_OPTIONAL})
  add_library(${target} ${kind} ${sources})
  target_link_libraries(${target} PUBLIC assay::sdk)
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden)
  if(ASSAY_WITH_CUDA AND sources MATCHES "\\.cu(;|$)")
    set(options --pre-include=assay/detail/any_kernel.hpp)
    if(NOT _assay_saves_space)
      list(PREPEND options -lineinfo)
    elseif(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13) # Earlier drivers may not read it.
      list(APPEND options --compress-mode=size -Xfatbin=-compress-all)
    endif()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${options}>")
    target_compile_definitions(${target} PUBLIC ASSAY_WITH_CUDA)
    target_link_libraries(${target} PUBLIC CUDA::cudart_static)
  endif()
endfunction()

# A plugin's algorithms, as a static library that its tests can link too.
macro(assay_add_algorithms target)
  _assay_find_cuda_for(${ARGN})
  _assay_add_library(${target} STATIC ${ARGN})
endmacro()

# The library that the runner loads: <target>.so.
macro(assay_add_plugin target)
  _assay_find_cuda_for(${ARGN})
  _assay_add_plugin(${target} ${ARGN})
endmacro()

function(_assay_add_plugin target)
  set(portable ${ARGN})
  list(FILTER portable EXCLUDE REGEX "\\.cu$")
  if(NOT portable AND NOT ASSAY_WITH_CUDA)
    message(NOTICE "The ${target} plugin needs nvcc; leaving it out")
    return()
  endif()
  _assay_add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "")
  set_property(GLOBAL APPEND PROPERTY ASSAY_PLUGINS ${target})

  _assay_record_flags(${target})
endfunction()
