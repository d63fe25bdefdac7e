eyebake_control_library(access store OpenSSL::Crypto)
