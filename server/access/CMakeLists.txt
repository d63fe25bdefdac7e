eyebake_library(access store OpenSSL::Crypto)
