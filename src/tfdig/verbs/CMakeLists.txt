tfdig_layer(verbs USES checkpoint dataset profile memory graph message report)
