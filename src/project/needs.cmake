whet_embed(project_watch ${PROJECT_SOURCE_DIR}/runtime/project/watch.c)
whet_embed(project_clock ${PROJECT_SOURCE_DIR}/runtime/project/clock.c)
whet_embed(project_matlab ${PROJECT_SOURCE_DIR}/runtime/matlab/whet_run.m)
