tfdig_layer(rows USES tensor)
target_link_libraries(tfdig_rows PRIVATE brotlidec)
