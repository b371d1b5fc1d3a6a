"""The project's schemas against the installed TensorFlow's descriptors."""

from google.protobuf import descriptor_pb2


def oneof_members(field):
    """No encoding holds a oneof's name, and TensorFlow changes those between releases."""
    return field.containing_oneof and sorted(f.number for f in field.containing_oneof.fields)


def field_facts(field):
    target = field.message_type or field.enum_type
    is_map = field.message_type is not None and field.message_type.GetOptions().map_entry
    return {
        "number": field.number,
        "type": field.type,
        "target": message_facts(target) if is_map else target and target.full_name,
        "repeated": field.is_repeated,
        "packed": field.is_repeated and field.is_packed,
        "presence": field.has_presence,
        "oneof": oneof_members(field),
        "json_name": field.json_name,
        "default": field.default_value,
    }


def message_facts(message):
    return {field.name: field_facts(field) for field in message.fields}


def enum_facts(enum):
    return {value.name: value.number for value in enum.values}


def syntax(message):
    return descriptor_pb2.FileDescriptorProto.FromString(message.file.serialized_pb).syntax


def test_every_field_is_as_in_tensorflow(our_types, tensorflow_pool):
    assert len(our_types) > 140
    for ours in our_types:
        theirs = tensorflow_pool.FindMessageTypeByName(ours.full_name)
        assert message_facts(ours) == message_facts(theirs), ours.full_name
        assert (syntax(ours) == "proto3") == (syntax(theirs) == "proto3"), ours.full_name


def test_every_enum_is_as_in_tensorflow(our_files, our_types, tensorflow_pool):
    enums = [e for owner in our_files + our_types for e in owner.enum_types_by_name.values()]
    assert len(enums) > 10
    for ours in enums:
        theirs = tensorflow_pool.FindEnumTypeByName(ours.full_name)
        assert enum_facts(ours) == enum_facts(theirs), ours.full_name
