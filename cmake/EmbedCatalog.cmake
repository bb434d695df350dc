# Writes OUTPUT, a source file with the finished translations of CATALOG, a Qt Linguist file. So the core needs no Qt.
file(READ ${CATALOG} text)
string(REGEX REPLACE "<source>([^<]*)</source>[ \r\n]*<translation>([^<]*)</translation>"
    "<pair>R\"text(\\1)text\" \"\\\\0\" R\"text(\\2)text\" \"\\\\0\"<end>" text "<end>${text}<pair>")
string(REGEX REPLACE "<(/?[mnstcoT?!lu]|ext)[^>]*>" "" text "${text}")
string(REGEX REPLACE "<end>[^<]*<pair>" "\n" text "${text}")
string(REPLACE "&lt;" "<" text "${text}")
string(REPLACE "&gt;" ">" text "${text}")
string(REPLACE "&quot;" "\"" text "${text}")
string(REPLACE "&apos;" "'" text "${text}")
string(REPLACE "&amp;" "&" text "${text}")
file(WRITE ${OUTPUT} "#include \"planner_core/base/language.h\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
std::string_view tileplan::chineseCatalog() {
using namespace std::literals;
return ${text}\"\"sv;
}
")
