tfdig_layer(message USES proto)
