# A project of its own, which uses an installed tfdig. Each .cc file is one program.
#
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
cmake_minimum_required(VERSION 3.25)
project(tfdig_examples LANGUAGES CXX)

find_package(tfdig REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tfdig::tfdig)
endforeach()
