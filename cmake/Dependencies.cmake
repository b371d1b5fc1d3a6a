# Third-party libraries, all from the system. Layers need only their headers; a program links
# tfdig_shared_libraries, or tfdig_static_libraries to start faster.

find_package(Threads REQUIRED)
find_program(TFDIG_PROTOC protoc REQUIRED)

foreach(header google/protobuf/message.h protozero/pbf_reader.hpp leveldb/table_builder.h
               isa-l/crc.h snappy.h zlib.h tbb/parallel_pipeline.h fmt/core.h CLI/CLI.hpp re2/re2.h
nlohmann/json.hpp rapidjson/reader.h)
  string(MAKE_C_IDENTIFIER ${header} name)
  find_path(TFDIG_INCLUDE_${name} ${header} REQUIRED)
  include_directories(SYSTEM ${TFDIG_INCLUDE_${name}})
endforeach()

# In link order.
set(TFDIG_LIBRARY_NAMES protobuf re2 leveldb snappy isal tbb fmt z)
set(may_be_static protobuf re2 leveldb snappy)

add_library(tfdig_shared_libraries INTERFACE)
add_library(tfdig_static_libraries INTERFACE)
foreach(name IN LISTS TFDIG_LIBRARY_NAMES)
  find_library(TFDIG_SHARED_${name} ${name} REQUIRED)
  target_link_libraries(tfdig_shared_libraries INTERFACE ${TFDIG_SHARED_${name}} Threads::Threads)
  if(name IN_LIST may_be_static)
    find_library(TFDIG_STATIC_${name} NAMES lib${name}.a ${name} REQUIRED)
    target_link_libraries(tfdig_static_libraries INTERFACE ${TFDIG_STATIC_${name}})
  else()
    target_link_libraries(tfdig_static_libraries INTERFACE ${TFDIG_SHARED_${name}} Threads::Threads)
  endif()
endforeach()

if(TFDIG_TESTS)
  find_package(GTest REQUIRED)
  find_package(benchmark REQUIRED)
  find_library(TFDIG_RAPIDCHECK rapidcheck REQUIRED)
endif()
