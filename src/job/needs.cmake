whet_embed(job_trips ${PROJECT_SOURCE_DIR}/runtime/profile/trips.c)
