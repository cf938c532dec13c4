whet_library(libdw)
whet_embed(hot_sampler ${PROJECT_SOURCE_DIR}/runtime/profile/sampler.c)
