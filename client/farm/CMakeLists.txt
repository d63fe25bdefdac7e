eyebake_control_library(farm_client plan rpc)
