whet_embed(machine_models ${CMAKE_CURRENT_LIST_DIR}/machines.ini)
