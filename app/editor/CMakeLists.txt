find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg DBus)

add_executable(tileplan-editor main.cpp)
target_link_libraries(tileplan-editor PRIVATE tileplan_options tileplan_ui)
target_compile_definitions(tileplan-editor PRIVATE TILEPLAN_VERSION="${PROJECT_VERSION}")
tileplan_warnings(tileplan-editor)
tileplan_unity(tileplan-editor)
