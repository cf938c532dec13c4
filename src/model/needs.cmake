whet_library(NAMES isl VERSION 0.24 DEBIAN libisl-dev CONDA isl)
