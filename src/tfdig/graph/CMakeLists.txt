tfdig_layer(graph USES formats)
