tfdig_layer(proto USES io messages)
