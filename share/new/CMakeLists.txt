cmake_minimum_required(VERSION 3.25)
project(my_plugin LANGUAGES CXX)

find_package(assay REQUIRED)
assay_add_plugin(my_plugin CUDA_OPTIONAL my_plugin.cu)
