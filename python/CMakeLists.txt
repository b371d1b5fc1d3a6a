# The Python package, laid out for import in BUILD/python. Under pip it is also installed, with the
# command and the shared libraries that both need.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy
                                             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# Not remembered, since pip builds in a new environment each time.
unset(nanobind_DIR CACHE)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/tfdig)
file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
set(manner NOMINSIZE NB_SUPPRESS_WARNINGS)
if(NOT SKBUILD)
  list(APPEND manner NOSTRIP)  # for profilers
elseif(SKBUILD_SABI_COMPONENT)
  list(APPEND manner STABLE_ABI)
endif()
nanobind_add_module(tfdig_python ${manner} ${sources})
set_target_properties(tfdig_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                              UNITY_BUILD ON)
target_compile_definitions(tfdig_python PRIVATE TFDIG_VERSION="${PROJECT_VERSION}")
target_compile_options(tfdig_python PRIVATE ${TFDIG_WARNINGS})
# The static protobuf and RE2 of distributions cannot go into a shared object.
target_link_libraries(tfdig_python PRIVATE tfdig_cli tfdig_shared_libraries Python::NumPy)
target_link_options(tfdig_python PRIVATE LINKER:--exclude-libs,ALL)

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS tfdig/*.py tfdig/*.pyi tfdig/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

if(NOT SKBUILD)
  # As pip does. Compiling them at each import would take longer than all the rest of it.
  add_custom_command(TARGET tfdig_python POST_BUILD
                     COMMAND ${Python_EXECUTABLE} -m compileall -q ${package})
  return()
endif()

# An RPATH, unlike a RUNPATH, also serves the libraries that those libraries need. The command is a
# native program in bin/, so it looks wherever an installer may have put the package.
set(site python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR})
set(places ../lib/${site}/site-packages ../lib64/${site}/site-packages ../lib/${site}/dist-packages ..)
list(TRANSFORM places REPLACE "(.+)" "$ORIGIN/\\1/tfdig/libs")
set_target_properties(tfdig_command PROPERTIES INSTALL_RPATH "${places}")
set_target_properties(tfdig_python PROPERTIES INSTALL_RPATH "$ORIGIN/libs")
foreach(target tfdig_command tfdig_python)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()

install(TARGETS tfdig_python tfdig_command
        LIBRARY DESTINATION tfdig COMPONENT python
        RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
if(TFDIG_LICENSES)
  install(DIRECTORY ${TFDIG_LICENSES}/ DESTINATION tfdig/licenses COMPONENT python)
endif()
file(GLOB nanobind_license ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_license} DESTINATION tfdig/licenses RENAME nanobind.txt COMPONENT python)
# A wheel has no links, so each library is copied once, under the name by which it is asked for.
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES MODULES $<TARGET_FILE:tfdig_python>
       EXECUTABLES $<TARGET_FILE:tfdig_command> RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z)\\.so")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH ${library} real)
    file(INSTALL ${real} DESTINATION ${CMAKE_INSTALL_PREFIX}/tfdig/libs RENAME ${name})
    # Its licence goes with it, where the package manager can say which that is.
    execute_process(COMMAND dpkg-query --search ${real} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]*:" owner "${owner}:")
    string(REPLACE ":" "" owner ${owner})
    if(EXISTS /usr/share/doc/${owner}/copyright)
      file(INSTALL /usr/share/doc/${owner}/copyright DESTINATION ${CMAKE_INSTALL_PREFIX}/tfdig/licenses
           RENAME ${owner}.txt)
    endif()
  endforeach()
]] COMPONENT python)
