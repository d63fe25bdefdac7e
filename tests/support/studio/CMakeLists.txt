eyebake_library(local_studio reel import export film reconstruct)
