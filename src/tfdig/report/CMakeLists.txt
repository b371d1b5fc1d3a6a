tfdig_layer(report USES checkpoint dataset profile memory graph)

include(embed.cmake)
target_sources(tfdig_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cc)
