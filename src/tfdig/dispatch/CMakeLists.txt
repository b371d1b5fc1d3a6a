tfdig_layer(dispatch COLD USES report)
