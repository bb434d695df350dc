find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(nlohmann_json 3.11 REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# QProcess forks in a way that ThreadSanitizer takes for the start of a thread in the child.
# GCC 12's LeakSanitizer sometimes misreads a loaded module's thread-local block, and crashes at the exit.
set(test_environment QT_QPA_PLATFORM=offscreen ASAN_OPTIONS=intercept_tls_get_addr=0
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0"
    "TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/races.supp:halt_on_error=1:die_after_fork=0")

tileplan_sources(support_sources ${CMAKE_CURRENT_SOURCE_DIR}/support)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC planner_core nlohmann_json::nlohmann_json Qt6::Test)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
    "TILEPLAN_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";TILEPLAN_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
set_property(SOURCE support/files.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    TILEPLAN_HAS_CLANG=$<TARGET_EXISTS:tileplan_clang>)
tileplan_warnings(test_support)

# A program of the given *_test.cpp files. Each is one CTest test, named after its file.
function(tileplan_test_program program main)
    add_executable(${program} ${main} ${ARGN})
    foreach(source IN LISTS ARGN)
        cmake_path(GET source STEM name)
        # moc runs on the files themselves, which include what it makes.
        qt_generate_moc(${source} ${name}.moc TARGET ${program})
        target_sources(${program} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.moc)
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 1200)
    endforeach()
    target_include_directories(${program} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    # Parsing Qt is most of what a test costs to compile.
    target_precompile_headers(${program} PRIVATE <filesystem> <random> <span> <stop_token> <QTest> <fmt/format.h>)
    # The time goes into the code under test, so optimising the test itself would only slow the build.
    target_compile_options(${program} PRIVATE -O0)
    tileplan_warnings(${program})
endfunction()

file(GLOB_RECURSE core_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
set(ui_tests ${core_tests})
list(FILTER core_tests EXCLUDE REGEX "^ui/")
list(FILTER ui_tests INCLUDE REGEX "^ui/")

add_subdirectory(fuzz)
tileplan_test_program(core_tests core_main.cpp ${core_tests})
target_link_libraries(core_tests PRIVATE test_support fuzz_harnesses)
target_compile_definitions(core_tests PRIVATE "TILEPLAN_PYTHON=\"${Python3_EXECUTABLE}\"")
add_dependencies(core_tests tileplan)

if(TARGET tileplan_ui)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Charts)
    tileplan_sources(ui_support_sources ${CMAKE_CURRENT_SOURCE_DIR}/ui/support)
    add_library(ui_test_support STATIC ${ui_support_sources})
    target_link_libraries(ui_test_support PUBLIC test_support tileplan_ui)
    tileplan_warnings(ui_test_support)
    tileplan_test_program(ui_tests ui/ui_main.cpp ${ui_tests})
    target_link_libraries(ui_tests PRIVATE ui_test_support Qt6::Charts)
    add_dependencies(ui_tests tileplan tileplan-editor)
endif()

add_subdirectory(package)
if(TILEPLAN_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
