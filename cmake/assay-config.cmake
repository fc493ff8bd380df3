# What find_package(assay) reads, from <prefix>/lib/cmake/assay.
if(NOT TARGET assay::sdk)
  include(${CMAKE_CURRENT_LIST_DIR}/AssayPlugin.cmake)
  cmake_path(SET _assay_headers NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../../include)
  _assay_import_sdk(${_assay_headers} ${_assay_headers})
endif()
