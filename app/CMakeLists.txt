find_package(CLI11 REQUIRED)

tileplan_sources(option_sources ${CMAKE_CURRENT_SOURCE_DIR}/options)
add_library(tileplan_options STATIC ${option_sources})
target_link_libraries(tileplan_options PUBLIC planner_core PRIVATE CLI11::CLI11)
target_compile_definitions(tileplan_options PRIVATE TILEPLAN_VERSION="${PROJECT_VERSION}")
tileplan_warnings(tileplan_options)
tileplan_unity(tileplan_options)

tileplan_sources(cli_sources ${CMAKE_CURRENT_SOURCE_DIR}/cli)
add_executable(tileplan ${cli_sources})
target_link_libraries(tileplan PRIVATE tileplan_options)
tileplan_warnings(tileplan)
tileplan_unity(tileplan)

if(TILEPLAN_EDITOR)
    add_subdirectory(editor)
endif()
