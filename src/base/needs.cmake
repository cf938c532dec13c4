whet_library(glib-2.0)
whet_library(jansson)
