tfdig_layer(profile USES rows)
