# A project of its own, since it needs Clang. `run` builds it.
cmake_minimum_required(VERSION 3.25)
project(assay_fuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(fmt REQUIRED)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

set(results anonymous case_times journal ledger manifest origins relative_columns writer_lock)
list(TRANSFORM results REPLACE ".+" "${root}/core/results/\\0.cpp")
file(GLOB readers ${root}/core/common/*.cpp ${root}/core/experiment/*.cpp ${results}
     ${root}/plugins/boids/start/state_file.cpp ${root}/plugins/cnn/files/*.cpp
     ${root}/plugins/cuckoo/problem/key_file.cpp ${root}/plugins/voronoi/sites/point_file.cpp
     ${root}/plugins/voronoi/sites/placement.cpp ${root}/plugins/xgrid/files/classic_length.cpp)
add_executable(fuzz entry.cpp host_targets.cpp plugin_targets.cpp ${readers})
foreach(folder core core/sdk tests plugins/boids plugins/cnn plugins/cuckoo plugins/voronoi plugins/xgrid)
  target_include_directories(fuzz PRIVATE ${root}/${folder})
endforeach()
set(checks -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(fuzz PRIVATE -O1 -g1 -D_GLIBCXX_ASSERTIONS ${checks})
target_link_options(fuzz PRIVATE ${checks})
target_link_libraries(fuzz PRIVATE fmt::fmt yaml-cpp)
