# Chooses the GPUs that CUDA code is compiled for. docs/gpus.md has the rules.

# Lists of architectures, such as 86 for compute capability 8.6, in ascending order.
function(_assay_choose_architectures gpus known present result)
  list(FILTER known EXCLUDE REGEX "^[1-6].$") # The kernels use what came with Volta.
  list(GET known 0 oldest)
  set(chosen "")
  foreach(card IN LISTS present)
    # For a card that is newer than nvcc, the driver compiles the PTX of an earlier one.
    set(nearest "")
    foreach(architecture IN LISTS known)
      if(architecture LESS_EQUAL card)
        set(nearest ${architecture})
      endif()
    endforeach()
    string(REGEX REPLACE ".$" ".\\0" capability ${card})
    if(card LESS 70)
      message(NOTICE "A GPU here has compute capability ${capability}, and Assay needs 7.0 or "
                     "later. Its CUDA cases will be skipped.")
    elseif(NOT nearest)
      message(NOTICE "This nvcc cannot compile for a GPU here, which has compute capability "
                     "${capability}. Its CUDA cases will be skipped. To run them, install CUDA 12, "
                     "and build in a new folder with CUDACXX set to its nvcc.")
    endif()
    list(APPEND chosen ${nearest})
  endforeach()

  if(gpus STREQUAL all OR (gpus STREQUAL auto AND NOT chosen))
    foreach(generation 70 75 80 86 89 90 100 120)
      if(generation IN_LIST known)
        list(APPEND chosen ${generation})
      endif()
    endforeach()
    list(REMOVE_DUPLICATES chosen)
    list(SORT chosen COMPARE NATURAL)
    list(POP_BACK chosen newest) # It keeps its PTX, for later cards.
    list(TRANSFORM chosen APPEND -real)
    list(APPEND chosen ${newest})
  elseif(NOT chosen)
    set(chosen ${oldest}-virtual) # The quickest to compile, and any card can run it.
  endif()
  list(REMOVE_DUPLICATES chosen)
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()

function(_assay_find_architectures result)
  if(NOT ASSAY_GPUS MATCHES "^(auto|all|here)$")
    message(FATAL_ERROR "ASSAY_GPUS must be auto, all or here, not '${ASSAY_GPUS}'")
  endif()
  # A cluster's nodes share a build folder. So a build among other cards configures again, and the
  # earlier cards are remembered.
  file(GLOB cards CONFIGURE_DEPENDS /dev/nvidia[0-9]* /proc/driver/nvidia/gpus/*)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listed RESULT_VARIABLE has_failed ERROR_QUIET)
  set(present $CACHE{_assay_gpus_seen})
  if(NOT has_failed)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" listed "${listed}")
    string(REPLACE "." "" listed "${listed}")
    list(APPEND present ${listed})
    list(REMOVE_DUPLICATES present)
    list(SORT present COMPARE NATURAL)
  endif()
  set(_assay_gpus_seen "${present}" CACHE INTERNAL "")

  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(SORT known COMPARE NATURAL)
  _assay_choose_architectures(${ASSAY_GPUS} "${known}" "${present}" chosen)
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()
