cmake_minimum_required(VERSION 3.25)
project(tileplan VERSION 0.1.0 DESCRIPTION "An editor for the on-chip memory of Ascend NPU kernels" LANGUAGES C CXX)

option(TILEPLAN_EDITOR "Build the Qt editor" ${PROJECT_IS_TOP_LEVEL})
option(TILEPLAN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TILEPLAN_ASCEND_C "Build the reader of Ascend C, if Clang is found" ON)
option(TILEPLAN_BENCHMARKS "Build the benchmarks" OFF)
option(TILEPLAN_UNITY "Compile a folder at a time" ON)
option(TILEPLAN_WERROR "Treat compiler warnings as errors" OFF)
set(TILEPLAN_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize= takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# -O3 would lengthen every user's first build, and the speed goals do not need it.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# So that what is installed still finds a Python, Qt or Clang outside the system's folders.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

if(TILEPLAN_SANITIZE)
    # With -O1 and no PIE the tests take a third of the time: each start would relocate 100 MB of the sanitizers' data.
    add_compile_options(-fsanitize=${TILEPLAN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
    string(APPEND CMAKE_EXE_LINKER_FLAGS " -no-pie")
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${TILEPLAN_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/SystemPython.cmake)

add_subdirectory(planner_core)
if(TILEPLAN_EDITOR)
    add_subdirectory(ui)
endif()
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(app)
    include(cmake/Install.cmake)
endif()
if(TILEPLAN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
