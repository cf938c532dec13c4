whet_embed(matlab_mex ${PROJECT_SOURCE_DIR}/runtime/matlab/mex/*.[ch])
