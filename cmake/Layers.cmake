# tfdig_layer(NAME [USES layer...] [TEST_ONLY] [COLD])
#
# Builds the current folder as the library tfdig_NAME, and its *_test.cc files as the program
# NAME_test. A layer's headers are reachable only through a folder of its own in the build tree, so
# an include of a layer that is not among USES does not compile. A COLD layer is optimized less,
# which shortens the first build.
function(tfdig_layer name)
  cmake_parse_arguments(arg "TEST_ONLY;COLD" "" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cc)
  list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cc$")

  set(headers ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${headers}/tfdig)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/tfdig/${name} SYMBOLIC)

  list(TRANSFORM arg_USES PREPEND tfdig_)
  add_library(tfdig_${name} STATIC ${sources})
  target_include_directories(tfdig_${name} PUBLIC ${headers} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(tfdig_${name} PUBLIC ${arg_USES} tfdig_headers)
  target_compile_options(tfdig_${name} PRIVATE ${TFDIG_WARNINGS})
  if(arg_COLD)
    target_compile_options(tfdig_${name} PRIVATE ${TFDIG_COLD})
  endif()
  # A unity build joins the files of one folder, so that a change rebuilds only that.
  set_target_properties(tfdig_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  if(NOT arg_TEST_ONLY)
    set_property(GLOBAL APPEND PROPERTY TFDIG_LAYERS tfdig_${name})
  endif()

  if(TFDIG_TESTS AND tests)
    add_executable(${name}_test ${tests})
    # Tests spend their time in the layers, and unoptimized they compile three times as fast.
    target_compile_options(${name}_test PRIVATE ${TFDIG_WARNINGS} -O0)
    target_link_libraries(${name}_test PRIVATE tfdig_${name} tfdig_testing tfdig_shared_libraries
                          GTest::gmock GTest::gtest_main ${TFDIG_RAPIDCHECK})
    add_test(NAME ${name} COMMAND ${name}_test)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
  endif()
endfunction()
