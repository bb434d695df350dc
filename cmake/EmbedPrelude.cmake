# Writes OUTPUT, a source file whose preludeText() gives the files PARTS end to end.
set(text "")
foreach(part IN LISTS PARTS)
    file(READ ${part} content)
    string(APPEND text "R\"prelude(${content})prelude\"\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"planner_core/frontend/cpp/clang_module.h\"
std::string_view tileplan::ascend_c::preludeText() {
return ${text};
}
")
