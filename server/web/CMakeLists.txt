eyebake_control_library(web farm json page_assets rpc PkgConfig::httplib)
eyebake_subdirectories()
