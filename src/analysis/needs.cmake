whet_library(isl)
