# Both functions take a target name and its sources, and leave out .cu files if there is no CUDA.

function(_assay_add_library target kind)
  set(sources ${ARGN})
  if(NOT ASSAY_WITH_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  add_library(${target} ${kind} ${sources})
  target_link_libraries(${target} PUBLIC assay::sdk)
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden)
  if(sources MATCHES "\\.cu(;|$)")
    target_compile_definitions(${target} PUBLIC ASSAY_WITH_CUDA)
    target_link_libraries(${target} PUBLIC CUDA::cudart_static)
  endif()
endfunction()

# A plugin's algorithms, as a static library that its tests can link too.
function(assay_add_algorithms target)
  _assay_add_library(${target} STATIC ${ARGN})
endfunction()

# The library that the runner loads: <target>.so.
function(assay_add_plugin target)
  set(portable ${ARGN})
  list(FILTER portable EXCLUDE REGEX "\\.cu$")
  if(NOT portable AND NOT ASSAY_WITH_CUDA)
    message(NOTICE "The ${target} plugin needs nvcc; leaving it out")
    return()
  endif()
  _assay_add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "")
  set_property(GLOBAL APPEND PROPERTY ASSAY_PLUGINS ${target})

  # Recorded with every result.
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  set(flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}})
  if(ASSAY_SANITIZE)
    list(APPEND flags -fsanitize=address,undefined)
  endif()
  if(ASSAY_WITH_CUDA)
    list(APPEND flags | nvcc ${CMAKE_CUDA_COMPILER_VERSION} ${CMAKE_CUDA_FLAGS}
         ${CMAKE_CUDA_FLAGS_${type}} for ${CMAKE_CUDA_ARCHITECTURES})
  endif()
  list(JOIN flags " " flags)
  string(REGEX REPLACE "[\"\\\\,]" " " flags "${flags}") # nvcc splits a definition at commas.
  target_compile_definitions(${target} PRIVATE "ASSAY_COMPILER_FLAGS=\"${flags}\"")
endfunction()
