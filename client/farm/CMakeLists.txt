eyebake_library(farm_client plan rpc)
