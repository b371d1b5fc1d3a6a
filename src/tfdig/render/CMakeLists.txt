tfdig_layer(render USES io)
