# Packs BUILD/bin, the experiments and the libraries that they need into BUILD/assay-bundle.tar.gz.
cmake_minimum_required(VERSION 3.25)

set(stage ${BUILD}/bundle/assay)
file(REMOVE_RECURSE ${stage})
file(COPY ${BUILD}/bin ${SOURCE}/experiments ${SOURCE}/docs ${SOURCE}/README.md DESTINATION ${stage})
file(COPY ${SOURCE}/core/sdk DESTINATION ${stage}/core) # For building plugins as the manual says.
file(COPY ${SOURCE}/plugins/cuckoo/include DESTINATION ${stage}/plugins/cuckoo)

file(GLOB programs LIST_DIRECTORIES false ${BUILD}/bin/*)
file(GLOB plugins ${BUILD}/bin/plugins/*.so)
# glibc, libstdc++ and the driver must be the target machine's own.
file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES ${programs}
  MODULES ${plugins}
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+|cuda)\\.so")
file(COPY ${libraries} DESTINATION ${stage}/lib FOLLOW_SYMLINK_CHAIN)

execute_process(COMMAND ${CMAKE_COMMAND} -E tar czf ${BUILD}/assay-bundle.tar.gz assay
                WORKING_DIRECTORY ${BUILD}/bundle COMMAND_ERROR_IS_FATAL ANY)
message(NOTICE "Wrote ${BUILD}/assay-bundle.tar.gz")
