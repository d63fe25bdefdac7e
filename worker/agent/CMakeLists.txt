eyebake_library(agent child daemon rpc version)
