eyebake_library(text common nlohmann_json::nlohmann_json ${UNISTRING_LIBRARY})
