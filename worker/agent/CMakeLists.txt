eyebake_control_library(agent child daemon rpc version)
