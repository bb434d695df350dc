# fuzz_test runs each harness once over the cases. With TILEPLAN_SANITIZE=fuzzer-no-link,... under Clang, `fuzzer` runs
# them under libFuzzer.
file(GLOB harnesses CONFIGURE_DEPENDS *_fuzzer.cpp)
add_library(fuzz_harnesses STATIC exercise.cpp text_mutator.cpp ${harnesses})
target_link_libraries(fuzz_harnesses PUBLIC planner_core)
tileplan_warnings(fuzz_harnesses)

add_library(fuzz_entry OBJECT entry.cpp)
target_link_libraries(fuzz_entry PUBLIC fuzz_harnesses)
tileplan_warnings(fuzz_entry)
if(TILEPLAN_SANITIZE MATCHES "fuzzer")
    # Its own branches must not count as coverage.
    target_compile_options(fuzz_entry PRIVATE -fno-sanitize=all)
    set_source_files_properties(text_mutator.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzz_entry)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
