eyebake_library(fetch farm_client viewer)
