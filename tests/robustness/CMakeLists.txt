add_library(tfdig_scenarios STATIC scenarios.cc runner.cc wrapping.cc)
target_link_libraries(tfdig_scenarios PUBLIC tfdig_dispatch tfdig_testing tfdig_shared_libraries)
target_compile_options(tfdig_scenarios PUBLIC ${TFDIG_WARNINGS} -O0)

add_executable(robustness_test robustness_test.cc)
target_link_libraries(robustness_test PRIVATE tfdig_scenarios GTest::gtest_main)
target_compile_definitions(robustness_test PRIVATE
                           TFDIG_FINDINGS="${CMAKE_CURRENT_SOURCE_DIR}/findings")
# The sanitizers make a trial some twenty times as slow.
if(TFDIG_SANITIZE)
  target_compile_definitions(robustness_test PRIVATE TFDIG_TRIALS_EACH=40)
else()
  target_compile_definitions(robustness_test PRIVATE TFDIG_TRIALS_EACH=150)
endif()
# In two halves, for two cores. The timeout is what catches a hang.
foreach(half 0 1)
  add_test(NAME robustness_${half} COMMAND robustness_test)
  set_tests_properties(robustness_${half} PROPERTIES TIMEOUT 1200
                       ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${half}")
endforeach()

if(TFDIG_SANITIZE MATCHES "fuzzer")
  # Coverage of the harness would only slow the fuzzer.
  target_compile_options(tfdig_scenarios PUBLIC -fno-sanitize=fuzzer-no-link)
  add_executable(fuzz fuzz.cc wire_mutator.cc)
  target_link_libraries(fuzz PRIVATE tfdig_scenarios -fsanitize=fuzzer)
endif()
