eyebake_library(formats common ${SQUISH_LIBRARY})
eyebake_subdirectories()
