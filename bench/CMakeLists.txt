# Each NAME_bench.cc is a program of that name. `cmake --build ... --target benchmarks` builds them.
file(GLOB sources CONFIGURE_DEPENDS *_bench.cc)
add_custom_target(benchmarks)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_compile_options(${name} PRIVATE ${TFDIG_WARNINGS})
  target_link_libraries(${name} PRIVATE tfdig_open tfdig_static_libraries benchmark::benchmark)
  add_dependencies(benchmarks ${name})
endforeach()

# The same programs again, as NAME_on_16, which print their serial share and speed-up on 16 cores.
function(tfdig_on_sixteen_cores name source)
  add_executable(${name}_on_16 EXCLUDE_FROM_ALL ${source} sixteen_cores.cc)
  target_link_libraries(${name}_on_16 PRIVATE ${ARGN} tfdig_static_libraries)
  target_link_options(${name}_on_16 PRIVATE
                      LINKER:--wrap=_ZN5tfdig11ThreadCountEv
                      LINKER:--wrap=_ZN5tfdig11ParallelForEmRKSt8functionIFvmEE
                      LINKER:--wrap=_ZN5tfdig15OrderedPipelineERKSt8functionIFS0_IFS0_IFvvEEvEEvEEm)
  add_dependencies(benchmarks ${name}_on_16)
endfunction()
tfdig_on_sixteen_cores(tfdig ${PROJECT_SOURCE_DIR}/src/tfdig/cli/program/main.cc tfdig_cli)
tfdig_on_sixteen_cores(dataset_bench dataset_bench.cc tfdig_open benchmark::benchmark)
