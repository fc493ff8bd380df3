cmake_minimum_required(VERSION 3.25)
project(my_plugin LANGUAGES CXX)

# The SDK is that of the runner on the PATH, unless CMAKE_PREFIX_PATH names another.
execute_process(COMMAND runner --prefix OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(assay REQUIRED HINTS ${prefix})
assay_add_plugin(my_plugin CUDA_OPTIONAL my_plugin.cu)
