tfdig_layer(memory USES tensor)
