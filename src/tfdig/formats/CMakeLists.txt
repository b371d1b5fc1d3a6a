tfdig_layer(formats USES rows)
