tfdig_layer(graph COLD USES formats)
