# Third-party libraries, from the system or from CMAKE_PREFIX_PATH. Layers need only their headers;
# a program links tfdig_shared_libraries, or tfdig_static_libraries to start faster.

set(tfdig_find REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/LinkedPackages.cmake)
if(NOT Protobuf_PROTOC_EXECUTABLE)
  set(Protobuf_PROTOC_EXECUTABLE $<TARGET_FILE:protobuf::protoc>)
endif()

add_library(tfdig_headers INTERFACE)
foreach(library IN LISTS TFDIG_LINKED)
  target_include_directories(tfdig_headers SYSTEM INTERFACE
                             $<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(tfdig_headers INTERFACE
                             $<TARGET_PROPERTY:${library},INTERFACE_COMPILE_DEFINITIONS>)
endforeach()
# libarchive is not linked, but loaded when an archive is met.
foreach(header protozero/pbf_reader.hpp CLI/CLI.hpp rapidjson/reader.h flatbuffers/flatbuffers.h
        archive.h farmhash.h highwayhash/c_bindings.h)
  string(MAKE_C_IDENTIFIER ${header} name)
  find_path(TFDIG_INCLUDE_${name} ${header} REQUIRED)
  target_include_directories(tfdig_headers SYSTEM INTERFACE ${TFDIG_INCLUDE_${name}})
endforeach()

add_library(tfdig_shared_libraries INTERFACE)
target_link_libraries(tfdig_shared_libraries INTERFACE ${TFDIG_LINKED} ${CMAKE_DL_LIBS})

# Archives come first, and the linker then drops the shared libraries that they stand in for. Only
# those beside the shared ones are taken, so that the headers fit. With Abseil, it is not worth it.
add_library(tfdig_static_libraries INTERFACE)
if(Protobuf_LIBRARY AND NOT TARGET absl::strings)
  cmake_path(GET Protobuf_LIBRARY PARENT_PATH folder)
  foreach(name protobuf re2 leveldb snappy utf8proc brotlidec brotlicommon zstd farmhash
               highwayhash)
    if(EXISTS ${folder}/lib${name}.a)
      target_link_libraries(tfdig_static_libraries INTERFACE ${folder}/lib${name}.a)
    endif()
  endforeach()
  target_link_options(tfdig_static_libraries INTERFACE LINKER:--as-needed)
endif()
target_link_libraries(tfdig_static_libraries INTERFACE ${TFDIG_LINKED} ${CMAKE_DL_LIBS})

if(TFDIG_TESTS)
  find_package(GTest REQUIRED)
  find_package(benchmark REQUIRED)
  find_library(TFDIG_RAPIDCHECK rapidcheck REQUIRED)
endif()
