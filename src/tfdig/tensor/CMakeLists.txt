tfdig_layer(tensor USES proto)
