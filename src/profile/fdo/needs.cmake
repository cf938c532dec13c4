whet_embed(fdo_switch ${PROJECT_SOURCE_DIR}/runtime/fdo/switch.c)
whet_embed(fdo_assembler ${PROJECT_SOURCE_DIR}/runtime/fdo/as.sh)
