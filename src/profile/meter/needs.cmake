whet_embed(meter_runtime ${PROJECT_SOURCE_DIR}/runtime/matlab/whet_meter.m)
