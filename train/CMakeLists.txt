find_package(embree CONFIG REQUIRED)

eyebake_library(train reconstruct embree TinyGLTF::TinyGLTF)
add_executable(draw_samples main.cc)
target_link_libraries(draw_samples PRIVATE train)
