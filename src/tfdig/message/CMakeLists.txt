tfdig_layer(message USES artifact)
