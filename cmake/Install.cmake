# The installed prefix, its package, and the same layout in the build folder. The folders have
# fixed names, because the runner and assay-config.cmake find the rest from their own paths.

set(package_dir lib/cmake/assay)
foreach(name assay-config AssayArchitectures AssayCuda AssayFlags AssayPlugin)
  configure_file(cmake/${name}.cmake ${package_dir}/${name}.cmake COPYONLY)
endforeach()
write_basic_package_version_file(${package_dir}/assay-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${package_dir}/ DESTINATION ${package_dir} COMPONENT sdk)

function(provide_folder source destination)
  cmake_path(GET destination PARENT_PATH parent)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/${destination} SYMBOLIC)
  install(DIRECTORY ${source}/ DESTINATION ${destination} COMPONENT sdk
          REGEX "/(build|__pycache__|\\.[a-z]+_cache|[^/]+\\.egg-info)$" EXCLUDE)
endfunction()
provide_folder(core/sdk/assay include/assay)
foreach(export IN LISTS exports)
  cmake_path(GET export PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  configure_file(${export} ${package_dir}/export-${name}.cmake COPYONLY)
  provide_folder(plugins/${name}/include/${name} include/${name})
endforeach()
provide_folder(share/new share/assay/new)
provide_folder(share/examples share/assay/examples)
provide_folder(share/plugins share/assay/plugins)
provide_folder(share/slurm share/assay/slurm)
provide_folder(studio/page share/assay/studio)
provide_folder(analysis share/assay/analysis)

install(DIRECTORY experiments DESTINATION share/assay)
install(DIRECTORY docs DESTINATION share/doc/assay)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/assay)
install(TARGETS runner DESTINATION bin)
install(TARGETS ${shipped_plugins} DESTINATION lib/assay/plugins)

if(NOT PROJECT_IS_TOP_LEVEL) # Packaging is then the other project's business.
  return()
endif()
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_CONTACT "The Assay developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Verifies and times CPU and CUDA algorithms side by side")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
