tfdig_layer(graph USES artifact)
