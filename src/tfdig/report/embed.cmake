# Writes assets.cc, which defines the functions of assets.h from the files of page/. It runs while
# configuring, since a custom command would make the layer wait for all the layers that it uses.

set(assets ${CMAKE_CURRENT_BINARY_DIR}/assets.cc)

# A page is one file, so the modules become one: they lose their imports and share a scope.
function(tfdig_embed name)
  set(joined "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${file})
    file(READ page/${file} text)
    string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    string(APPEND joined "${text}")
  endforeach()
  string(REGEX REPLACE "\n +" "\n" joined "${joined}")
  file(APPEND ${assets}.new
       "std::string_view tfdig::report::${name}() { return R\"page(${joined})page\"; }\n")
endfunction()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/page page/*.js)
list(REMOVE_ITEM modules main.js)

file(WRITE ${assets}.new "#include \"tfdig/report/assets.h\"\n")
tfdig_embed(PageScript ${modules} main.js)
tfdig_embed(SectionStyle theme.css section.css table.css figures.css)
tfdig_embed(PageStyle page.css details.css chart.css graph.css timeline.css)
file(COPY_FILE ${assets}.new ${assets} ONLY_IF_DIFFERENT)
