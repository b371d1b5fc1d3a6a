tfdig_layer(artifact USES tensor)
