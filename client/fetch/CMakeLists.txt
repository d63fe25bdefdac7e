eyebake_control_library(fetch farm_client formats out viewer)
