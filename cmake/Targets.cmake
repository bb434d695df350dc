# What every target of the project has in common.

function(tileplan_warnings target)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Woverloaded-virtual
        # Structs are filled by designated initialisers, which leave the other fields at their defaults on purpose.
        -Wno-missing-field-initializers
        # GCC 12 reports these falsely inside std::string, std::vector and std::optional when it optimises.
        $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized -Wno-stringop-overflow -Wno-array-bounds>
        $<$<BOOL:${TILEPLAN_WERROR}>:-Werror>)
endfunction()

# Compiles each folder of the target as one unit, which makes a first build several times shorter. The files of one
# folder must then not give the same name to different private things.
function(tileplan_unity target)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        if(IS_DIRECTORY ${folder} AND source MATCHES "\\.cpp$")
            file(RELATIVE_PATH group ${CMAKE_CURRENT_SOURCE_DIR} ${folder})
            string(MAKE_C_IDENTIFIER "in/${group}" group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${TILEPLAN_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Sets `variable` to the sources and headers below `folder`.
function(tileplan_sources variable folder)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

# A library that the programs load when they first need it, made of the sources below `folder`. tileplan_x is the file
# tileplan-x, in lib/tileplan.
function(tileplan_module target folder)
    tileplan_sources(sources ${folder})
    add_library(${target} MODULE ${sources})
    string(REPLACE "_" "-" name ${target})
    set_target_properties(${target} PROPERTIES
        PREFIX ""
        OUTPUT_NAME ${name}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tileplan
        CXX_VISIBILITY_PRESET hidden)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    tileplan_warnings(${target})
endfunction()
