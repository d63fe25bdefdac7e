# What is installed beside the programs, and the .deb.

install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}
        PATTERN examples EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
# Not with the manual: slim images leave /usr/share/doc out.
install(DIRECTORY docs/examples deploy
        DESTINATION ${CMAKE_INSTALL_DATADIR}/eyebake)
install(FILES docs/roster.schema.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/eyebake OPTIONAL)
install(FILES client/cli/completion.bash RENAME eyebake
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The eyebake authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
include(CPack)
