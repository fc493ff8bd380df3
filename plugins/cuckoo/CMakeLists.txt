assay_add_algorithms(cuckoo_tables
  bucketed/cpu_table.cpp
  bucketed/cuda_table.cu
  check.cpp
  classic/atomic_table.cu
  classic/serial_table.cpp
  key_set.cpp
  limits.cpp)
target_link_libraries(cuckoo_tables PRIVATE OpenMP::OpenMP_CXX)

assay_add_plugin(cuckoo plugin.cpp)
target_link_libraries(cuckoo PRIVATE cuckoo_tables)
