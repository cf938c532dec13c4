whet_embed(meter_runtime ${PROJECT_SOURCE_DIR}/runtime/matlab/whet_meter.m)
whet_embed(clock_runtime ${PROJECT_SOURCE_DIR}/runtime/matlab/whet_clock.m)
