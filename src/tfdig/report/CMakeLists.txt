tfdig_layer(report COLD USES verbs)

include(embed.cmake)
target_sources(tfdig_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cc)
