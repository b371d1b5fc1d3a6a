tfdig_layer(profile USES artifact)
