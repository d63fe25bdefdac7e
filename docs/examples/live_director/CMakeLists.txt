cmake_minimum_required(VERSION 3.25)
project(live_director CXX)

find_package(eyebake REQUIRED)
add_executable(live_director main.cc)
target_link_libraries(live_director PRIVATE eyebake::director)
