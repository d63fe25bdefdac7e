eyebake_library(jobs bake export farm_proto film vdb_export wire)
