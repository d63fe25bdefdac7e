eyebake_library(text json ${CSV_LIBRARY})
