if(TFDIG_TESTS)
  tfdig_layer(testing USES io TEST_ONLY)
  target_compile_definitions(tfdig_testing PRIVATE
                             TFDIG_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
endif()
