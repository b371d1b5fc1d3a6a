tfdig_layer(base)
