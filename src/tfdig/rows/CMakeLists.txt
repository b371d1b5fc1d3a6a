tfdig_layer(rows USES tensor)
