# `cmake --install`: the component `command`, and the component `library` for find_package(tfdig).
# Include it after every layer.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_property(layers GLOBAL PROPERTY TFDIG_LAYERS)
# The library is the core. Flags, findings and pages are the command's.
list(REMOVE_ITEM layers tfdig_verbs tfdig_report tfdig_dispatch tfdig_cli)
list(TRANSFORM layers REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
add_library(tfdig_library STATIC ${objects})
add_dependencies(tfdig_library ${layers})
set_target_properties(tfdig_library PROPERTIES OUTPUT_NAME tfdig EXPORT_NAME tfdig
                                               LINKER_LANGUAGE CXX)
target_compile_features(tfdig_library INTERFACE cxx_std_20)
if(TFDIG_SANITIZE)
  target_compile_options(tfdig_library INTERFACE -fsanitize=${TFDIG_SANITIZE})
  target_link_options(tfdig_library INTERFACE -fsanitize=${TFDIG_SANITIZE})
endif()

install(TARGETS tfdig_command COMPONENT command)
# The command writes its own man page and completions.
function(tfdig_install_printed arguments path)
  set(file ${PROJECT_BINARY_DIR}/share/${path})
  get_filename_component(folder ${path} DIRECTORY)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:tfdig_command>\" ${arguments}
                                OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)"
          COMPONENT command)
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/${folder} COMPONENT command)
endfunction()
tfdig_install_printed(--man man/man1/tfdig.1)
tfdig_install_printed("--completion bash" bash-completion/completions/tfdig)
tfdig_install_printed("--completion fish" fish/vendor_completions.d/tfdig.fish)

install(TARGETS tfdig_library EXPORT tfdig-targets COMPONENT library
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/tfdig ${PROJECT_BINARY_DIR}/generated/tfdig
        TYPE INCLUDE COMPONENT library FILES_MATCHING PATTERN "*.h")

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/tfdig)
install(EXPORT tfdig-targets NAMESPACE tfdig:: DESTINATION ${package} COMPONENT library)
configure_file(${CMAKE_CURRENT_LIST_DIR}/tfdig-config.cmake.in package/tfdig-config.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/tfdig-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
configure_file(${CMAKE_CURRENT_LIST_DIR}/LinkedPackages.cmake package/ COPYONLY)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package} COMPONENT library)
