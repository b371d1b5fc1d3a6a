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

set(TFDIG_LINKED protobuf::libprotobuf leveldb::leveldb Snappy::snappy PkgConfig::TFDIG_OTHERS
                 TBB::tbb fmt::fmt ZLIB::ZLIB Iconv::Iconv Threads::Threads)
