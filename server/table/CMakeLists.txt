eyebake_library(table common farm_proto format2_proto metrics version SQLite::SQLite3
                absl::flat_hash_map Threads::Threads)
