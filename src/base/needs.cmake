whet_library(NAMES glib-2.0 VERSION 2.68 DEBIAN libglib2.0-dev CONDA glib)
target_compile_definitions(whetcore PUBLIC GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68
                                           GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68)
whet_library(NAMES jansson VERSION 2.11 DEBIAN libjansson-dev CONDA jansson)
