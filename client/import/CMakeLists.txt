eyebake_subdirectories()
eyebake_library(import corrections sheet_art starcraft_art)
