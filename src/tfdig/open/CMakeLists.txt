tfdig_layer(open USES formats profile memory graph message)
