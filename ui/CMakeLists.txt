find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg DBus LinguistTools)

tileplan_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
list(FILTER sources EXCLUDE REGEX "/ui/charts/module/")

tileplan_module(tileplan_charts ${CMAKE_CURRENT_SOURCE_DIR}/charts/module)
target_link_libraries(tileplan_charts PRIVATE Qt6::Charts)
set_source_files_properties(charts/chart.cpp PROPERTIES COMPILE_DEFINITIONS
    TILEPLAN_CHARTS_MODULE="tileplan-charts${CMAKE_SHARED_MODULE_SUFFIX}")

add_library(tileplan_ui STATIC ${sources})
set_target_properties(tileplan_ui PROPERTIES AUTOMOC ON)
target_link_libraries(tileplan_ui PUBLIC planner_core Qt6::Widgets Qt6::Svg PRIVATE Qt6::DBus)
add_dependencies(tileplan_ui tileplan_charts)
tileplan_warnings(tileplan_ui)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB examples CONFIGURE_DEPENDS ${resources}/examples/*.py)
qt_add_resources(tileplan_ui resources PREFIX / BASE ${resources} FILES ${resources}/icons/tileplan.svg ${examples})
set(compiled ${CMAKE_CURRENT_BINARY_DIR}/editor_zh_CN.qm)
add_custom_command(OUTPUT ${compiled}
    COMMAND Qt6::lrelease -silent ${resources}/translations/editor_zh_CN.ts -qm ${compiled}
    DEPENDS ${resources}/translations/editor_zh_CN.ts
    VERBATIM)
qt_add_resources(tileplan_ui translations PREFIX /translations BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${compiled})
tileplan_unity(tileplan_ui)
