eyebake_test(film_test film)
