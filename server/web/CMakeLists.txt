eyebake_library(web farm page_assets rpc PkgConfig::httplib)
eyebake_subdirectories()
