whet_embed(hot_sampler ${PROJECT_SOURCE_DIR}/runtime/profile/sampler.c)
whet_embed(hot_sampler_format ${PROJECT_SOURCE_DIR}/runtime/profile/sampler_format.h)
target_include_directories(whetcore PRIVATE ${PROJECT_SOURCE_DIR}/runtime/profile)
