tfdig_layer(io USES base)
