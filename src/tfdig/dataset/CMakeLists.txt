tfdig_layer(dataset USES artifact)
