eyebake_library(formats common PkgConfig::stb ${SQUISH_LIBRARY})
