# The live director is installed for games: it links nothing, not even common/.
eyebake_library(director)
target_link_libraries(director PRIVATE $<BUILD_INTERFACE:glm::glm>)
target_compile_features(director PUBLIC cxx_std_20)
set_source_files_properties(crowd.cc PROPERTIES COMPILE_OPTIONS -O3)

configure_file(director.h include/eyebake/director.h COPYONLY)
set(include_folders
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
    $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(director PROPERTIES
  OUTPUT_NAME eyebake_director
  POSITION_INDEPENDENT_CODE ON
  INTERFACE_INCLUDE_DIRECTORIES "${include_folders}")
add_library(eyebake::director ALIAS director)

install(TARGETS director EXPORT director COMPONENT director)
install(FILES director.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/eyebake
        COMPONENT director)
install(EXPORT director NAMESPACE eyebake:: FILE eyebake-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/eyebake COMPONENT director)

eyebake_subdirectories()
