tfdig_layer(proto USES io render messages)
