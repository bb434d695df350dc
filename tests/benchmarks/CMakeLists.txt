# Each NAME_benchmark.cpp is a program that `./dev bench NAME` runs, built with the files of the folder NAME, if any.
add_custom_target(benchmarks)

function(tileplan_benchmark name)
    tileplan_sources(parts ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    add_executable(${name}_benchmark ${name}_benchmark.cpp ${parts})
    target_link_libraries(${name}_benchmark PRIVATE test_support ${ARGN})
    tileplan_warnings(${name}_benchmark)
    add_dependencies(benchmarks ${name}_benchmark)
endfunction()

find_library(Z3_LIBRARY z3 REQUIRED)
tileplan_benchmark(fit ${Z3_LIBRARY})
add_dependencies(fit_benchmark tileplan)

tileplan_benchmark(operators)
add_dependencies(operators_benchmark tileplan)

if(TARGET tileplan-editor)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
    add_executable(empty_window empty_window.cpp)
    target_link_libraries(empty_window PRIVATE Qt6::Widgets)
    tileplan_warnings(empty_window)
    tileplan_benchmark(speed ui_test_support)
    add_dependencies(speed_benchmark tileplan tileplan-editor empty_window)
    target_compile_definitions(speed_benchmark PRIVATE
        TILEPLAN_PYTHON="${Python3_EXECUTABLE}" TILEPLAN_EMPTY_WINDOW="$<TARGET_FILE:empty_window>")
endif()
