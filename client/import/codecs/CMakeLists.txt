eyebake_library(codecs formats PkgConfig::GraphicsMagick PkgConfig::libwebpdemux
                ZLIB::ZLIB)
