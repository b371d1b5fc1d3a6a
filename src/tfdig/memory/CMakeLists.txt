tfdig_layer(memory USES artifact)
