tfdig_layer(checkpoint USES artifact)
