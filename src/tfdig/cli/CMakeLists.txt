tfdig_layer(cli COLD USES dispatch)
target_compile_definitions(tfdig_cli PRIVATE TFDIG_VERSION="${PROJECT_VERSION}")

add_executable(tfdig_command program/main.cc)
set_target_properties(tfdig_command PROPERTIES OUTPUT_NAME tfdig UNITY_BUILD OFF)
target_compile_options(tfdig_command PRIVATE ${TFDIG_WARNINGS})
target_link_libraries(tfdig_command PRIVATE tfdig_cli tfdig_static_libraries)
