add_library(disk_fault SHARED disk_fault.cc)
target_include_directories(disk_fault PUBLIC ${PROJECT_SOURCE_DIR})
