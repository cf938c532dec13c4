whet_library(NAMES glib-2.0 VERSION 2.68 DEBIAN libglib2.0-dev CONDA glib)
whet_library(NAMES jansson VERSION 2.11 DEBIAN libjansson-dev CONDA jansson)
