cmake_minimum_required(VERSION 3.25)
project(voronoi_mine LANGUAGES CXX)

find_package(assay REQUIRED)
assay_add_plugin(voronoi_mine CUDA_OPTIONAL voronoi_mine.cu)
