cmake_minimum_required(VERSION 3.25)
project(tfdig VERSION 0.2.0 LANGUAGES CXX)

option(TFDIG_TESTS "Build the unit tests and benchmarks" OFF)
option(TFDIG_PYTHON "Build the Python package" OFF)
option(TFDIG_WERROR "Treat warnings as errors" OFF)
set(TFDIG_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(proto)
if(TFDIG_TESTS)
  enable_testing()
endif()
# Lowest first: a layer may use only those before it.
foreach(layer base io testing proto tensor rows formats profile memory graph message open
              verbs report dispatch cli)
  add_subdirectory(src/tfdig/${layer})
endforeach()
include(cmake/Install.cmake)
if(TFDIG_PYTHON)
  add_subdirectory(python)
endif()
if(TFDIG_TESTS)
  add_subdirectory(bench)
  add_subdirectory(tests/robustness)
endif()
