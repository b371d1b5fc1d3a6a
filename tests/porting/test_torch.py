"""--layout torch. PyTorch must load the result strictly, and compute what Keras does."""

import re
from pathlib import Path

import numpy as np
import pytest
from porting_models import randomize, sample
from safetensors.numpy import load_file

import tfdig as module

MANUAL = Path(__file__).resolve().parents[2] / "docs/porting.md"


@pytest.fixture(scope="session")
def torch():
    return __import__("torch")


def modules(torch, **named):
    return torch.nn.ModuleDict(named)


def resnet(k):
    layers = k.layers
    x = k.Input((8, 8, 3))
    y = layers.Conv2D(4, 3, padding="same", use_bias=False, name="stem")(x)
    y = layers.ReLU()(layers.BatchNormalization(name="norm")(y))
    block = [k.Input((8, 8, 4)), layers.Conv2D(4, 3, padding="same", name="conv")]
    y = y + k.Sequential([*block, layers.BatchNormalization(scale=False, name="bn")], name="block")(
        y
    )
    y = layers.GroupNormalization(2, name="groups")(layers.Conv2DTranspose(6, 2, 2, name="up")(y))
    y = layers.GlobalAveragePooling2D()(layers.PReLU(shared_axes=[1, 2], name="act")(y))
    return k.Model(x, layers.Dense(6, name="head")(y)), sample(2, 8, 8, 3)


def torch_resnet(torch):
    nn = torch.nn
    net = modules(
        torch,
        stem=nn.Conv2d(3, 4, 3, padding=1, bias=False),
        norm=nn.BatchNorm2d(4, eps=1e-3),
        block=modules(torch, conv=nn.Conv2d(4, 4, 3, padding=1), bn=nn.BatchNorm2d(4, eps=1e-3)),
        up=nn.ConvTranspose2d(4, 6, 2, 2),
        groups=nn.GroupNorm(2, 6, eps=1e-3),
        act=nn.PReLU(6),
        head=nn.Linear(6, 6),
    )

    def forward(x):
        y = net.norm(net.stem(x.permute(0, 3, 1, 2))).relu()
        y = y + net.block.bn(net.block.conv(y))
        return net.head(net.act(net.groups(net.up(y))).mean((2, 3)))

    return net, forward


def mobilenet(k):
    layers = k.layers
    return k.Sequential(
        [
            k.Input((7, 7, 3)),
            layers.DepthwiseConv2D(3, depth_multiplier=2, name="dw"),
            layers.BatchNormalization(name="bn"),
            layers.SeparableConv2D(4, (3, 2), depth_multiplier=2, name="sep"),
            layers.Reshape((3, 2, 2, 4)),
            layers.Conv3D(4, (2, 1, 2), name="volume"),
            layers.Reshape((4, 4)),
            layers.Conv1D(4, 2, name="line"),
        ],
        name="mobile",
    ), sample(2, 7, 7, 3)


def torch_mobilenet(torch):
    nn = torch.nn
    depthwise, pointwise = nn.Conv2d(6, 12, (3, 2), groups=6, bias=False), nn.Conv2d(12, 4, 1)
    net = modules(
        torch,
        dw=nn.Conv2d(3, 6, 3, groups=3),
        bn=nn.BatchNorm2d(6, eps=1e-3),
        sep=modules(torch, depthwise=depthwise, pointwise=pointwise),
        volume=nn.Conv3d(4, 4, (2, 1, 2)),
        line=nn.Conv1d(4, 4, 2),
    )

    def forward(x):
        y = pointwise(depthwise(net.bn(net.dw(x.permute(0, 3, 1, 2)))))
        return net.line(net.volume(y.reshape(2, 4, 3, 2, 2)).flatten(2)).permute(0, 2, 1)

    return net, forward


def recurrent(k):
    layers = k.layers
    how = {"return_sequences": True, "unroll": True}
    x = k.Input((3,), dtype="int32")
    y = layers.Embedding(4, 4, name="words")(x)
    y = layers.Bidirectional(layers.GRU(3, **how), name="gru")(y)
    y = layers.LSTM(6, name="lstm", **how)(y)
    y = layers.TimeDistributed(layers.Dense(6), name="each")(y)
    y = layers.SimpleRNN(2, name="rnn", **how)(y)
    return k.Model(x, y), np.array([[0, 3, 1], [2, 2, 1]], "int32")


def torch_recurrent(torch):
    nn = torch.nn
    net = modules(
        torch,
        words=nn.Embedding(4, 4),
        gru=nn.GRU(4, 3, batch_first=True, bidirectional=True),
        lstm=nn.LSTM(6, 6, batch_first=True),
        each=nn.Linear(6, 6),
        rnn=nn.RNN(6, 2, batch_first=True),
    )
    return net, lambda x: net.rnn(net.each(net.lstm(net.gru(net.words(x))[0])[0]))[0]


def transformer(k):
    layers = k.layers
    x = k.Input((5, 8))
    y = x + layers.MultiHeadAttention(2, 4, name="attention")(x, x)
    y = layers.LayerNormalization(name="norm")(y)
    memory = layers.Dense(6, activation="relu", name="narrow")(y)
    y = layers.MultiHeadAttention(4, 2, name="cross")(y, memory)
    return k.Model(x, layers.MultiHeadAttention(2, 8, name="wide")(y, y)), sample(2, 5, 8)


def torch_transformer(torch):
    nn = torch.nn
    wide = {f"{part}_proj": nn.Linear(8, 16) for part in "qkv"}
    net = modules(
        torch,
        attention=nn.MultiheadAttention(8, 2, batch_first=True),
        norm=nn.LayerNorm(8, eps=1e-3),
        narrow=nn.Linear(8, 6),
        cross=nn.MultiheadAttention(8, 4, kdim=6, vdim=6, batch_first=True),
        wide=modules(torch, **wide, out_proj=nn.Linear(16, 8)),
    )

    def forward(x):
        y = net.norm(x + net.attention(x, x, x)[0])
        memory = net.narrow(y).relu()
        y = net.cross(y, memory, memory)[0]
        heads = [part(y).unflatten(2, (2, 8)).transpose(1, 2) for part in wide.values()]
        y = nn.functional.scaled_dot_product_attention(*heads)
        return net.wide.out_proj(y.transpose(1, 2).flatten(2))

    return net, forward


NETS = {
    "resnet": (resnet, torch_resnet),
    "mobilenet": (mobilenet, torch_mobilenet),
    "recurrent": (recurrent, torch_recurrent),
    "transformer": (transformer, torch_transformer),
}


def load_strictly(torch, net, path):
    state = {name: torch.from_numpy(array) for name, array in load_file(path).items()}
    net.eval().load_state_dict(state, strict=True)
    assert set(state) == set(net.state_dict())


@pytest.mark.extended
@pytest.mark.parametrize("name", NETS)
@pytest.mark.parametrize("version", ["keras2", "keras3"])
def test_pytorch_computes_what_keras_does(tfdig, tf, torch, request, version, name):
    build, build_twin = NETS[name]
    model, x = build(request.getfixturevalue(version))
    wanted = np.asarray(randomize(model)(x))
    model.compile("adam", "mse")
    model.optimizer.build(model.trainable_variables)
    sources = {"m.keras": [], "m.h5": []}
    if version == "keras2":
        sources["saved"] = []
    for path in sources:
        model.save(path)
    if name != "resnet":  # only a config tells its PReLU and what its batch norm lacks
        tf.train.Checkpoint(model=model).write("bare")
        sources["bare"] = ["--rename", r"^mobile\.|dense(_\d+)?\.="]
    for path, flags in sources.items():
        tfdig("convert", path, "m.safetensors", "--layout", "torch", "--force", *flags)
        net, forward = build_twin(torch)
        load_strictly(torch, net, "m.safetensors")
        found = forward(torch.from_numpy(x)).detach()
        np.testing.assert_allclose(found, wanted, atol=1e-5, err_msg=path)


def write_bert(tf):
    """A checkpoint with the names of the original BERT, and the output of its encoder."""
    rng = np.random.default_rng(0)
    saved = {"global_step": np.int64(9)}

    def weight(name, *shape):
        saved[name] = saved[name + "/adam_m"] = rng.uniform(-1, 1, shape).astype("float32")
        return tf.constant(saved[name])

    def dense(x, name, size):
        return x @ weight(f"{name}/kernel", x.shape[-1], size) + weight(f"{name}/bias", size)

    def norm(x, name):
        mean, variance = tf.nn.moments(x, [-1], keepdims=True)
        shift, scale = weight(f"{name}/LayerNorm/beta", 8), weight(f"{name}/LayerNorm/gamma", 8)
        return tf.nn.batch_normalization(x, mean, variance, shift, scale, 1e-12)

    x = tf.gather(weight("bert/embeddings/word_embeddings", 8, 8), [[1, 5, 2]])
    x += weight("bert/embeddings/position_embeddings", 8, 8)[:3]
    x = norm(x + weight("bert/embeddings/token_type_embeddings", 2, 8)[0], "bert/embeddings")
    for layer in (f"bert/encoder/layer_{i}" for i in range(2)):
        q, k, v = (
            tf.reshape(dense(x, f"{layer}/attention/self/{part}", 8), (1, 3, 2, 4))
            for part in ("query", "key", "value")
        )
        scores = tf.nn.softmax(tf.einsum("bqhd,bkhd->bhqk", q, k) / 2)
        y = tf.reshape(tf.einsum("bhqk,bkhd->bqhd", scores, v), (1, 3, 8))
        x = norm(x + dense(y, f"{layer}/attention/output/dense", 8), f"{layer}/attention/output")
        y = tf.nn.gelu(dense(x, f"{layer}/intermediate/dense", 16))
        x = norm(x + dense(y, f"{layer}/output/dense", 8), f"{layer}/output")
    pooled = tf.tanh(dense(x[:, 0], "bert/pooler/dense", 8))
    weight("cls/seq_relationship/output_weights", 2, 8)
    tf.raw_ops.SaveV2(
        prefix="bert_model.ckpt",
        tensor_names=list(saved),
        shape_and_slices=[""] * len(saved),
        tensors=list(saved.values()),
    )
    return x.numpy(), pooled.numpy()


@pytest.mark.extended
def test_the_manuals_recipe_for_bert(tfdig, tf, torch):
    from transformers import BertConfig, BertModel

    states, pooled = write_bert(tf)
    manual = MANUAL.read_text()
    Path("bert.txt").write_text(re.search(r"^# bert\.txt\n.*?(?=^```)", manual, re.M | re.S)[0])
    tfdig(*re.search(r"^tfdig (convert bert_model\.ckpt .*)", manual, re.M)[1].split())
    sizes = {
        "vocab_size": 8,
        "hidden_size": 8,
        "intermediate_size": 16,
        "max_position_embeddings": 8,
    }
    net = BertModel(BertConfig(num_hidden_layers=2, num_attention_heads=2, **sizes))
    load_strictly(torch, net, "model.safetensors")
    found = net(torch.tensor([[1, 5, 2]]))
    np.testing.assert_allclose(found.last_hidden_state.detach(), states, atol=1e-5)
    np.testing.assert_allclose(found.pooler_output.detach(), pooled, atol=1e-5)


def test_what_is_left_out_and_what_cannot_be_carried(tfdig, keras3):
    layers = keras3.layers
    stack = [layers.Conv1D(2, 2, 2, "same", name="conv"), layers.BatchNormalization(name="norm")]
    model = keras3.Sequential(
        [keras3.Input((4, 2)), *stack, layers.Flatten(name="flat"), layers.Dense(4, name="head")]
    )
    model.compile("adam", "mse")
    model.optimizer.build(model.trainable_variables)
    randomize(model).save("m.keras")
    said = tfdig("convert", "m.keras", "m.safetensors", "--layout", "torch").err
    for mention in ["optimizer/vars/0", "eps=0.001: norm", "F.pad: conv", "flattening"]:
        assert mention in said
    state = load_file("m.safetensors")
    assert {name.split(".")[0] for name in state} == {"conv", "norm", "head"}
    np.testing.assert_array_equal(state["head.weight"], np.asarray(model.layers[-1].kernel).T)
    with pytest.warns(module.NoteWarning):
        view = module.open("m.keras").view(layout="torch")
    assert all(np.array_equal(view[name], array) for name, array in state.items())


def test_layers_of_the_users_own(tfdig, keras3):
    layers = keras3.layers

    class Block(layers.Layer):
        def build(self, shape):
            self.table = self.add_weight((4, 4))
            self.att = layers.MultiHeadAttention(2, 2)
            self.norm = layers.LayerNormalization()
            self.mix = layers.Dense(4, name="mixer")
            self.stack = [layers.Dense(4), layers.Dense(4, use_bias=False)]

        def call(self, x):
            return self.stack[1](self.stack[0](self.mix(self.norm(self.att(x, x))))) @ self.table

    block = Block(name="block")
    model = keras3.Sequential([keras3.Input((3, 4)), block])
    model(sample(1, 3, 4))
    randomize(model).save_weights("m.weights.h5")
    words = ["convert", "m.weights.h5", "m.safetensors", "--layout", "torch"]
    error = tfdig(*words, exit=2).err
    assert "3 tensors" in error and "'block.mix' is of no known class" in error
    flags = [
        "--layer-class",
        "mix$=Dense",
        "--as-is",
        "block/vars/0",
        "--rename",
        r"block\.0=block.table",
    ]
    tfdig(*words, *flags)
    state = load_file("m.safetensors")
    leaves = "att.in_proj_bias att.in_proj_weight att.out_proj.bias att.out_proj.weight mix.bias"
    leaves += " mix.weight norm.bias norm.weight stack.0.bias stack.0.weight stack.1.weight table"
    assert sorted(state) == [f"block.{leaf}" for leaf in leaves.split()]
    np.testing.assert_array_equal(state["block.mix.weight"], np.asarray(block.mix.kernel).T)
    np.testing.assert_array_equal(state["block.table"], block.table)


@pytest.mark.parametrize(
    ("shapes", "mention"),
    [
        ({"a/w": (3, 3)}, "none of the standard"),
        ({"a/kernel": (3, 3, 4, 1)}, "depthwise"),
        ({"rnn/lstm_cell/kernel": (5, 8), "rnn/lstm_cell/bias": (8,)}, "TensorFlow 1"),
        ({"g/kernel": (5, 6), "g/recurrent_kernel": (2, 6), "g/bias": (6,)}, "reset_after"),
    ],
)
def test_an_unknown_layout_is_refused_until_a_flag_settles_it(tfdig, shapes, mention):
    module.save_checkpoint("ckpt", {name: sample(*shape) for name, shape in shapes.items()})
    words = ["convert", "ckpt", "m.safetensors", "--layout", "torch"]
    assert mention in tfdig(*words, exit=2).err
    assert not Path("m.safetensors").exists()
    tfdig(*words, "--transpose", ".")
    assert sorted(a.shape for a in load_file("m.safetensors").values()) == sorted(
        shape[::-1] for shape in shapes.values()
    )
