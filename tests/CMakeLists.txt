find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(nlohmann_json 3.11 REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# QProcess forks in a way that ThreadSanitizer takes for the start of a thread in the child.
set(test_environment QT_QPA_PLATFORM=offscreen
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0"
    "TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/races.supp:halt_on_error=1:die_after_fork=0")

tileplan_sources(support_sources ${CMAKE_CURRENT_SOURCE_DIR}/support)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC planner_core nlohmann_json::nlohmann_json PRIVATE Qt6::Core)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
    "TILEPLAN_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";TILEPLAN_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
set_property(SOURCE support/files.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    TILEPLAN_HAS_CLANG=$<TARGET_EXISTS:tileplan_clang>)
tileplan_warnings(test_support)

# Each *_test.cpp is one QtTest program and one CTest test, named after its file. Those under ui/ also link the editor.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
if(TARGET tileplan_ui)
    tileplan_sources(ui_support_sources ${CMAKE_CURRENT_SOURCE_DIR}/ui/support)
    add_library(ui_test_support STATIC ${ui_support_sources})
    target_link_libraries(ui_test_support PUBLIC test_support tileplan_ui Qt6::Test)
    tileplan_warnings(ui_test_support)
else()
    list(FILTER tests EXCLUDE REGEX "^ui/")
endif()

foreach(source IN LISTS tests)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    # moc runs on the one file that needs it; AUTOMOC would add an empty translation unit to every test.
    qt_generate_moc(${source} ${name}.moc TARGET ${name})
    target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.moc)
    target_include_directories(${name} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE test_support Qt6::Test)
    # Parsing Qt is most of what a test costs to compile, so those of a kind share a precompiled header.
    set(kind core)
    if(source MATCHES "^ui/")
        target_link_libraries(${name} PRIVATE ui_test_support)
        set(kind ui)
    endif()
    if(first_${kind}_test)
        target_precompile_headers(${name} REUSE_FROM ${first_${kind}_test})
    else()
        set(first_${kind}_test ${name})
        target_precompile_headers(${name} PRIVATE <filesystem> <random> <span> <stop_token> <QTest> <fmt/core.h>)
    endif()
    if(source MATCHES "^app/")
        add_dependencies(${name} tileplan)
    endif()
    # The time goes into the code under test, so optimising the test itself would only slow the build.
    target_compile_options(${name} PRIVATE -O0)
    tileplan_warnings(${name})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 1200)
endforeach()
if(TARGET designing_test)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Charts)
    target_link_libraries(designing_test PRIVATE Qt6::Charts)
endif()
target_compile_definitions(python_language_test PRIVATE "TILEPLAN_PYTHON=\"${Python3_EXECUTABLE}\"")

add_subdirectory(fuzz)
add_subdirectory(package)
if(TILEPLAN_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
