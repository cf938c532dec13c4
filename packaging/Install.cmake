# cmake --install, and the Debian package that `cpack` makes.
include(GNUInstallDirs)

set(packaging ${CMAKE_CURRENT_LIST_DIR})
add_custom_command(TARGET whet POST_BUILD
  COMMAND whet manual >whet.1
  COMMAND whet manual --bash >whet.bash)

install(TARGETS whet)
install(FILES ${PROJECT_BINARY_DIR}/whet.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/whet.bash RENAME whet
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${packaging}/whet-config.cmake DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/whet)
install(FILES ${packaging}/whet.mk DESTINATION ${CMAKE_INSTALL_DATADIR}/whet)
install(DIRECTORY docs/ examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The whet authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profile-guided source-to-source optimizer and autotuner")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Makes a C, C++, Fortran or MATLAB program faster and hands back readable source.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, gfortran, make, patch")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "octave")

# libclang is loaded on demand, so dpkg-shlibdeps sees neither it nor its headers.
if(libclang MATCHES "/llvm-([0-9]+)/")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
         ", libclang-${CMAKE_MATCH_1}-dev, libclang-common-${CMAKE_MATCH_1}-dev")
endif()
include(CPack)
