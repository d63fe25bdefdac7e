eyebake_library(film_script film_proto wire)
