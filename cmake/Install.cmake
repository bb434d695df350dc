# What `cmake --install` and CPack deliver, in four components: cli, editor, clang and dev.
include(CMakePackageConfigHelpers)
set(packaging ${PROJECT_SOURCE_DIR}/resources/packaging)
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS tileplan COMPONENT cli)
install(DIRECTORY resources/examples DESTINATION ${data}/tileplan COMPONENT cli)
install(FILES README.md README.zh-CN.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT cli)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT cli)
install(FILES ${packaging}/tileplan.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT cli)
install(FILES ${packaging}/tileplan.bash DESTINATION ${data}/bash-completion/completions RENAME tileplan COMPONENT cli)
install(FILES ${packaging}/tileplan.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _tileplan COMPONENT cli)

if(TARGET tileplan-editor)
    install(TARGETS tileplan-editor COMPONENT editor)
    install(TARGETS tileplan_charts LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/tileplan COMPONENT editor)
    install(FILES ${packaging}/tileplan-editor.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT editor)
    install(FILES ${packaging}/tileplan.bash DESTINATION ${data}/bash-completion/completions RENAME tileplan-editor
            COMPONENT editor)
    install(FILES ${packaging}/tileplan.desktop DESTINATION ${data}/applications COMPONENT editor)
    install(FILES ${packaging}/tileplan.xml DESTINATION ${data}/mime/packages COMPONENT editor)
    install(FILES resources/icons/tileplan.svg DESTINATION ${data}/icons/hicolor/scalable/apps COMPONENT editor)
endif()

if(TARGET tileplan_clang)
    install(TARGETS tileplan_clang LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/tileplan COMPONENT clang)
endif()

# Only the names that docs/installing.md lists are promised. These headers are installed too, and may change.
set(public_headers
    base/bytes.h base/error.h base/message.h base/offset_expression.h base/text.h
    dialects/compiler_output.h dialects/dialect.h dialects/output_text.h dialects/registry.h
    formats/json_report.h formats/markdown.h formats/plan_file.h formats/report.h formats/text_report.h
    hardware/dtype.h hardware/pool.h
    kernel/diagnostic.h kernel/kernel.h kernel/layout.h kernel/plan.h kernel/problem_codes.h kernel/program.h
    kernel/source_map.h kernel/storage.h
    placement/change.h placement/edits.h placement/occupancy.h placement/outcome.h
    project/against.h project/calls.h project/check.h project/comparison.h project/design.h project/project.h
    project/grow.h project/refit.h project/sweep.h project/write_back.h
    repair/fit.h repair/fixes.h
    source/file_version.h source/source_file.h)
foreach(header IN LISTS public_headers)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES planner_core/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tileplan/planner_core/${folder}
            COMPONENT dev)
endforeach()
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tileplan)
install(TARGETS planner_core EXPORT tileplanTargets COMPONENT dev)
install(EXPORT tileplanTargets NAMESPACE tileplan:: DESTINATION ${config_folder} COMPONENT dev)
configure_package_config_file(cmake/tileplanConfig.cmake.in tileplanConfig.cmake INSTALL_DESTINATION ${config_folder})
write_basic_package_version_file(tileplanConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tileplanConfig.cmake ${PROJECT_BINARY_DIR}/tileplanConfigVersion.cmake
        DESTINATION ${config_folder} COMPONENT dev)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The tileplan maintainers")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(same_version "(= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_CLI_PACKAGE_NAME tileplan-cli)
set(CPACK_DEBIAN_CLI_DESCRIPTION "The command line, which needs no Qt.")
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "tileplan-clang")
set(CPACK_DEBIAN_EDITOR_PACKAGE_NAME tileplan)
set(CPACK_DEBIAN_EDITOR_DESCRIPTION "The desktop editor.")
set(CPACK_DEBIAN_EDITOR_PACKAGE_DEPENDS
    "tileplan-cli ${same_version}, qt6-qpa-plugins, qt6-wayland, fonts-dejavu-core, fonts-wqy-microhei | fonts-noto-cjk")
set(CPACK_DEBIAN_EDITOR_PACKAGE_RECOMMENDS "tileplan-clang, git, fonts-inter, qt6-translations-l10n")
set(CPACK_DEBIAN_CLANG_PACKAGE_NAME tileplan-clang)
set(CPACK_DEBIAN_CLANG_DESCRIPTION "The reader of Ascend C, for both programs.")
set(CPACK_DEBIAN_CLANG_PACKAGE_DEPENDS "tileplan-cli ${same_version}")
set(CPACK_DEBIAN_DEV_PACKAGE_NAME tileplan-dev)
set(CPACK_DEBIAN_DEV_DESCRIPTION "The planner_core library and its headers.")
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "libfmt-dev, python${Python3_VERSION_MAJOR}.${Python3_VERSION_MINOR}-dev, python3-dev")
include(CPack)
