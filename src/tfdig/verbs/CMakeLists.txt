tfdig_layer(verbs USES open)
