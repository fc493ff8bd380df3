assay_add_algorithms(cuckoo_algorithms
  bucketed/cpu_tables.cpp
  bucketed/gpu_tables.cu
  classic/atomic_table.cu
  classic/limits.cpp
  classic/serial_table.cpp
  peers/sorted_array.cu
  problem/key_file.cpp
  problem/key_set.cpp)
target_link_libraries(cuckoo_algorithms PUBLIC assay::cuckoo_table OpenMP::OpenMP_CXX)

assay_add_plugin(cuckoo plugin.cpp workload.cpp)
target_link_libraries(cuckoo PRIVATE cuckoo_algorithms)

# Abseil's own libraries would have to be built with the sanitizers too.
if(NOT ASSAY_SANITIZE)
  include(CheckCXXSourceCompiles)
  function(cuckoo_add_peer name header)
    string(TOUPPER ${name} upper)
    # CMake finds the system's packages even for a compiler, like conda's, that does not look there.
    set(CMAKE_REQUIRED_LIBRARIES ${ARGN})
    check_cxx_source_compiles("#if __has_include(<${header}>)\nint main() {}\n#endif" CUCKOO_SEES_${upper})
    if(NOT CUCKOO_SEES_${upper})
      return()
    endif()
    target_sources(cuckoo PRIVATE peers/${name}.cpp)
    target_compile_definitions(cuckoo PRIVATE CUCKOO_WITH_${upper})
    target_link_libraries(cuckoo PRIVATE ${ARGN})
  endfunction()

  find_package(Boost CONFIG QUIET)
  if(Boost_FOUND AND Boost_VERSION VERSION_GREATER_EQUAL 1.81)
    cuckoo_add_peer(boost boost/unordered/unordered_flat_set.hpp Boost::headers)
  endif()
  find_package(absl CONFIG QUIET)
  if(absl_FOUND)
    cuckoo_add_peer(abseil absl/container/flat_hash_set.h absl::flat_hash_map absl::flat_hash_set)
  endif()
  find_package(libcuckoo CONFIG QUIET)
  if(libcuckoo_FOUND)
    cuckoo_add_peer(libcuckoo libcuckoo/cuckoohash_map.hh libcuckoo::libcuckoo)
  endif()
endif()
