# The module through which Ascend C is parsed. It is loaded only when such a file is opened, and is left out where
# Clang's development files are missing.

set(TILEPLAN_CLANG_VERSION 19)
set(TILEPLAN_CLANG_ROOT "" CACHE PATH "Where Clang ${TILEPLAN_CLANG_VERSION} is installed, if not by the system")
set(clang_prefixes ${TILEPLAN_CLANG_ROOT} /usr/lib/llvm-${TILEPLAN_CLANG_VERSION} /usr/lib64/llvm${TILEPLAN_CLANG_VERSION})
find_path(TILEPLAN_CLANG_INCLUDE clang/AST/ASTContext.h PATHS ${clang_prefixes} PATH_SUFFIXES include NO_DEFAULT_PATH)
find_path(TILEPLAN_LLVM_INCLUDE llvm/Support/Casting.h PATHS ${clang_prefixes} PATH_SUFFIXES include NO_DEFAULT_PATH)
find_library(TILEPLAN_CLANG_LIBRARY clang-cpp PATHS ${clang_prefixes} PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH)
find_library(TILEPLAN_LLVM_LIBRARY LLVM PATHS ${clang_prefixes} PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH)

# Builds the module from `folder`, has `core` find it, and compiles the prelude beside it into `core`.
function(tileplan_clang_module core folder)
    file(GLOB_RECURSE parts CONFIGURE_DEPENDS ${folder}/prelude/*.h)
    set(embedded ${CMAKE_CURRENT_BINARY_DIR}/prelude/prelude.cpp)
    add_custom_command(OUTPUT ${embedded}
        COMMAND ${CMAKE_COMMAND} "-DPARTS=${parts}" -DOUTPUT=${embedded}
                -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPrelude.cmake
        DEPENDS ${parts} ${PROJECT_SOURCE_DIR}/cmake/EmbedPrelude.cmake
        VERBATIM)
    target_sources(${core} PRIVATE ${embedded})

    set_source_files_properties(${folder}/clang_module.cpp PROPERTIES COMPILE_DEFINITIONS
        "TILEPLAN_CLANG_MODULE=\"tileplan-clang${CMAKE_SHARED_MODULE_SUFFIX}\";TILEPLAN_BUILT_WITH_MODULE=$<TARGET_EXISTS:tileplan_clang>")

    if(NOT TILEPLAN_ASCEND_C)
        return()
    endif()
    if(NOT (TILEPLAN_CLANG_INCLUDE AND TILEPLAN_LLVM_INCLUDE AND TILEPLAN_CLANG_LIBRARY AND TILEPLAN_LLVM_LIBRARY))
        message(STATUS "Clang ${TILEPLAN_CLANG_VERSION} was not found: this build will not read Ascend C")
        return()
    endif()
    tileplan_module(tileplan_clang ${folder}/clang)
    target_include_directories(tileplan_clang SYSTEM PRIVATE ${TILEPLAN_CLANG_INCLUDE} ${TILEPLAN_LLVM_INCLUDE})
    target_link_libraries(tileplan_clang PRIVATE ${TILEPLAN_CLANG_LIBRARY} ${TILEPLAN_LLVM_LIBRARY})
    # GCC reports this falsely inside Clang's own headers when it optimises.
    target_compile_options(tileplan_clang PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
    add_dependencies(${core} tileplan_clang)
endfunction()
