eyebake_subdirectories()
eyebake_library(import sheet_art starcraft_art)
