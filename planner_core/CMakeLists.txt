find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
find_path(TILEPLAN_UTF8_INCLUDE utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

tileplan_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
list(FILTER sources EXCLUDE REGEX "/frontend/cpp/(clang|prelude)/")

add_library(planner_core STATIC ${sources})
add_library(tileplan::planner_core ALIAS planner_core)
set_target_properties(planner_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(planner_core PUBLIC cxx_std_20)
target_include_directories(planner_core PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/tileplan>)
target_include_directories(planner_core SYSTEM PRIVATE ${TILEPLAN_UTF8_INCLUDE})
target_link_libraries(planner_core
    PUBLIC fmt::fmt Threads::Threads
    PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Python3::Python ${CMAKE_DL_LIBS})
tileplan_warnings(planner_core)

file(RELATIVE_PATH modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/tileplan)
set_source_files_properties(source/platform.cpp PROPERTIES COMPILE_DEFINITIONS TILEPLAN_INSTALLED_MODULES="${modules}")
set_source_files_properties(source/cpython.cpp PROPERTIES COMPILE_DEFINITIONS TILEPLAN_PYTHON="${Python3_EXECUTABLE}")

set(catalog ${PROJECT_SOURCE_DIR}/resources/translations/core_zh_CN.ts)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/catalog/catalog.cpp)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DCATALOG=${catalog} -DOUTPUT=${embedded} -P ${PROJECT_SOURCE_DIR}/cmake/EmbedCatalog.cmake
    DEPENDS ${catalog} ${PROJECT_SOURCE_DIR}/cmake/EmbedCatalog.cmake
    VERBATIM)
target_sources(planner_core PRIVATE ${embedded})

include(${PROJECT_SOURCE_DIR}/cmake/ClangModule.cmake)
tileplan_clang_module(planner_core ${CMAKE_CURRENT_SOURCE_DIR}/frontend/cpp)
tileplan_unity(planner_core)
