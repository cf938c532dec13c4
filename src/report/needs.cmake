whet_embed(page_style ${PROJECT_SOURCE_DIR}/src/report/page.css)
