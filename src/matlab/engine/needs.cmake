whet_embed(engine_models ${CMAKE_CURRENT_LIST_DIR}/models/*.json)
