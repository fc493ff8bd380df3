# Run with cmake -P.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/AssayArchitectures.cmake)

set(cuda_12_4 50 52 53 60 61 62 70 72 75 80 86 87 89 90)
set(cuda_13 75 80 86 87 88 89 90 100 103 110 120 121)

function(expect gpus toolkit present expected)
  _assay_choose_architectures(${gpus} "${${toolkit}}" "${present}" chosen)
  list(JOIN chosen " " chosen)
  if(NOT chosen STREQUAL expected)
    message(SEND_ERROR "${gpus} with ${toolkit} and cards '${present}' gives '${chosen}'")
  endif()
endfunction()

set(all_of_13 "75-real 80-real 86-real 89-real 90-real 100-real 120")
expect(auto cuda_13 "" "${all_of_13}")
expect(all cuda_13 90 "${all_of_13}")
expect(auto cuda_12_4 "" "70-real 75-real 80-real 86-real 89-real 90")
expect(all cuda_13 110 "75-real 80-real 86-real 89-real 90-real 100-real 110-real 120")
expect(auto cuda_13 "86;90" "86 90")
expect(here cuda_13 "" 75-virtual)

# Cards that nvcc does not know.
expect(auto cuda_13 70 "${all_of_13}")
expect(here cuda_13 "70;80" 80)
expect(here cuda_12_4 70 70)
expect(here cuda_12_4 61 70-virtual)
expect(here cuda_12_4 "90;120" 90)
