whet_embed(project_intercept ${PROJECT_SOURCE_DIR}/runtime/project/intercept.c)
whet_embed(project_clock ${PROJECT_SOURCE_DIR}/runtime/project/clock.c)
whet_embed(project_matlab ${PROJECT_SOURCE_DIR}/runtime/matlab/whet_run.m)
whet_embed(project_reuse ${PROJECT_SOURCE_DIR}/runtime/project/reuse.c)
