# Packs BUILD/bin, the experiments and the libraries that they need into BUILD/assay-bundle.tar.gz.
cmake_minimum_required(VERSION 3.25)

set(stage ${BUILD}/bundle/assay)
file(REMOVE_RECURSE ${stage})
file(COPY ${BUILD}/bin ${SOURCE}/experiments ${SOURCE}/docs ${SOURCE}/README.md
     ${SOURCE}/CHANGELOG.md DESTINATION ${stage})
execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${stage} --component sdk
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
# The headers are also where a checkout has them, so that the same -I works in both.
file(MAKE_DIRECTORY ${stage}/core)
file(CREATE_LINK ../include ${stage}/core/sdk SYMBOLIC)
file(GLOB exporters RELATIVE ${SOURCE} ${SOURCE}/plugins/*/include)
foreach(headers IN LISTS exporters)
  cmake_path(GET headers PARENT_PATH folder)
  file(MAKE_DIRECTORY ${stage}/${folder})
  file(CREATE_LINK ../../include ${stage}/${headers} SYMBOLIC)
endforeach()

file(GLOB programs LIST_DIRECTORIES false ${BUILD}/bin/*)
file(GLOB modules ${BUILD}/lib/assay/*.so)
file(GLOB studio ${BUILD}/lib/assay/studio)
file(COPY ${modules} ${studio} DESTINATION ${stage}/lib/assay)
file(GLOB plugins ${BUILD}/bin/plugins/*.so)
# glibc, libstdc++ and the driver must be the target machine's own.
file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES ${programs} ${studio}
  MODULES ${plugins} ${modules}
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+|cuda)\\.so")
file(COPY ${libraries} DESTINATION ${stage}/lib FOLLOW_SYMLINK_CHAIN)

execute_process(COMMAND ${CMAKE_COMMAND} -E tar czf ${BUILD}/assay-bundle.tar.gz assay
                WORKING_DIRECTORY ${BUILD}/bundle COMMAND_ERROR_IS_FATAL ANY)
message(NOTICE "Wrote ${BUILD}/assay-bundle.tar.gz")
