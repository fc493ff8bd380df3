# Everything that building and testing Assay needs, for machines on which you are not root.
# docs/install.md has the commands.
name: assay
channels: [conda-forge, nodefaults]
dependencies:
  - cmake>=3.25
  - ninja
  - gcc=14
  - gxx=14
  - gxx_linux-64=14
  - sysroot_linux-64=2.28  # So that what is built here runs on older clusters too
  - cli11>=2
  - fmt>=9
  - hdf5>=1.10.7
  - libboost-devel>=1.81
  - liblzma-devel
  - nlohmann_json
  - yaml-cpp>=0.7
  # For tuning
  - eigen
  - muparser
  # For the studio
  - cpp-httplib
  # For the plugins
  - fast_float
  - giflib
  - libnetcdf
  - libpng
  - zlib
  # For the CUDA variants; leave these out on a machine that will never see a GPU
  - cuda-version=13
  - cuda-nvcc
  - cuda-nvtx-dev
  - cuda-sanitizer-api
  # For runner report, and plugins in Python
  - python>=3.10
  - h5py
  - matplotlib-base
  - pandas
  - pyyaml
  # For the tests
  - catch2
  - pytest
