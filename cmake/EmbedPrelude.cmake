# Writes OUTPUT, a source file whose preludePart() gives each of the files PARTS, by its name.
set(text "")
foreach(part IN LISTS PARTS)
    file(READ ${part} content)
    get_filename_component(name ${part} NAME_WE)
    string(APPEND text "if (name == \"${name}\") return R\"prelude(${content})prelude\";\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"planner_core/frontend/cpp/clang_module.h\"
std::string_view tileplan::ascend_c::preludePart(std::string_view name) {
${text}return {};
}
")
