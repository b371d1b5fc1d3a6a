tfdig_layer(dispatch USES report)
