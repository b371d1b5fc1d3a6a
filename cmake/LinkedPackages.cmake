# Sets TFDIG_LINKED to the libraries that a program needs beside tfdig's own. The build and the
# installed package both include it, after setting tfdig_find to REQUIRED or QUIET.

find_package(Threads ${tfdig_find})
find_package(ZLIB ${tfdig_find})
find_package(Iconv ${tfdig_find})
foreach(tfdig_package fmt TBB Snappy leveldb)
  find_package(${tfdig_package} CONFIG ${tfdig_find})
endforeach()

# Protobuf's own package knows which parts of Abseil it needs. Debian 12 ships none, and needs none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE ${tfdig_find})
endif()

# Not every distribution has a CMake package for these.
find_package(PkgConfig ${tfdig_find})
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TFDIG_OTHERS ${tfdig_find} IMPORTED_TARGET re2 libisal libutf8proc
                    libbrotlidec libzstd)
endif()

# These two have no package of either kind.
foreach(tfdig_hash farmhash highwayhash)
  find_library(TFDIG_LIBRARY_${tfdig_hash} ${tfdig_hash})
  if(TFDIG_LIBRARY_${tfdig_hash} AND NOT TARGET tfdig::${tfdig_hash})
    add_library(tfdig::${tfdig_hash} UNKNOWN IMPORTED)
    set_target_properties(tfdig::${tfdig_hash} PROPERTIES
                          IMPORTED_LOCATION ${TFDIG_LIBRARY_${tfdig_hash}})
  elseif(NOT TFDIG_LIBRARY_${tfdig_hash} AND tfdig_find STREQUAL REQUIRED)
    message(FATAL_ERROR "The library ${tfdig_hash} is missing. Debian calls it lib${tfdig_hash}-dev.")
  endif()
endforeach()

set(TFDIG_LINKED protobuf::libprotobuf leveldb::leveldb Snappy::snappy PkgConfig::TFDIG_OTHERS
                 tfdig::farmhash tfdig::highwayhash
                 TBB::tbb fmt::fmt ZLIB::ZLIB Iconv::Iconv Threads::Threads)
