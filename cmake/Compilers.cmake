# Languages, standards, warnings and sanitizers. Sets ASSAY_WITH_CUDA.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(ASSAY_WITH_CUDA OFF)
if(ASSAY_CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE) # Look again: the toolkit may have been installed since.
    find_program(ASSAY_NVCC nvcc PATHS /usr/local/cuda/bin NO_CACHE)
    if(ASSAY_NVCC AND NOT DEFINED ENV{CUDACXX})
      set(ENV{CUDACXX} ${ASSAY_NVCC})
    endif()
    if(DEFINED ENV{CUDACXX})
      include(CheckLanguage)
      check_language(CUDA)
    endif()
  endif()
  if(CMAKE_CUDA_COMPILER)
    set(ASSAY_WITH_CUDA ON)
  elseif(DEFINED ENV{CUDACXX})
    message(WARNING "$ENV{CUDACXX} cannot compile here; building the CPU variants only")
  else()
    message(NOTICE "nvcc was not found; building the CPU variants only")
  endif()
endif()

if(ASSAY_WITH_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE present RESULT_VARIABLE no_gpu ERROR_QUIET)
    string(REPLACE "." "" present "${present}")
    string(REGEX MATCHALL "[0-9]+" present "${present}")
    list(REMOVE_DUPLICATES present)
    if(no_gpu OR NOT present)
      set(present 90-real 75-virtual) # Hopper, and PTX that any card from 7.5 on can compile.
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${present} CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12's does not know that nvcc has C++20.
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
    unset(CMAKE_CUDA_STANDARD)
  endif()
endif()

add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;-Xcompiler=-Wall,-Wextra>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees an overlapping memcpy in "literal" + std::string.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>
                      $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-restrict>)
endif()

if(ASSAY_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitizers};-D_GLIBCXX_ASSERTIONS>")
  add_link_options(${sanitizers})
endif()
